package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.ServicePrincipal;
import java.io.IOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** A bucket's server access logging. Each call about objects is one log object, written at once. */
record AccessLogs(Bucket bucket) {
  private static final String ENABLED = "LoggingEnabled";
  private static final DateTimeFormatter IN_KEY = format("yyyy-MM-dd-HH-mm-ss-");
  private static final DateTimeFormatter IN_PARTITION = format("yyyy/MM/dd/");
  private static final DateTimeFormatter IN_LINE = format("dd/MMM/yyyy:HH:mm:ss Z");

  Reply get() {
    return Reply.of(
        200,
        "application/xml",
        bucket.extra(Bucket.Extra.LOGGING).orElse("<BucketLoggingStatus/>"));
  }

  /** Sets the target. As on AWS, its policy is not looked at until there is something to log. */
  Reply put(Call call) throws IOException {
    for (var logging : S3Errors.parse(call).all(ENABLED)) {
      if (logging.text("TargetBucket").isEmpty()) {
        throw S3Errors.malformed();
      }
      var target = bucket.other(logging.text("TargetBucket"));
      if (!Creation.isBucketName(target.name()) || !target.exists()) {
        throw invalidTarget("The target bucket for logging does not exist");
      }
      if (!target.owner().equals(bucket.owner())) {
        throw invalidTarget(
            "The owner for the bucket to be logged and the target bucket must be the same.");
      }
      if (!target.region().equals(bucket.region())) {
        throw new Refused(
            403, "CrossLocationLoggingProhibitted", "Cross S3 location logging not allowed.");
      }
    }
    bucket.keep(Bucket.Extra.LOGGING, call.request().text());
    return Reply.of(200, "application/xml", "");
  }

  /** Logs a call, if logging is on and the target takes the log. */
  void write(Call call, Reply reply) throws IOException {
    var logging =
        bucket.document(Bucket.Extra.LOGGING).flatMap(it -> it.all(ENABLED).stream().findFirst());
    if (logging.isEmpty()) {
      return;
    }
    var now = bucket.surroundings().clock().instant();
    var id = "%016X".formatted(ThreadLocalRandom.current().nextLong());
    var partition =
        logging.get().all("TargetObjectKeyFormat", "PartitionedPrefix").isEmpty()
            ? ""
            : String.join(
                "/", bucket.owner(), bucket.region(), bucket.name(), IN_PARTITION.format(now));
    var log =
        new ObjectVersion(
            bucket.other(logging.get().text("TargetBucket")),
            logging.get().text("TargetPrefix") + partition + IN_KEY.format(now) + id,
            "");
    if (isTaken(log)) {
      var request = call.request();
      var line =
          "%s %s [%s] 127.0.0.1 %s %s REST.%s.OBJECT %s \"%s %s HTTP/1.1\" %d\n"
              .formatted(
                  bucket.owner(),
                  bucket.name(),
                  IN_LINE.format(now),
                  call.caller().arn(),
                  id,
                  request.method(),
                  EventMessages.encoded(ObjectVersion.of(bucket, call).key()),
                  request.method(),
                  request.rawPath(),
                  reply.status());
      bucket
          .moto()
          .write(
              log.bucket().owner(),
              log.request("PUT", "", line).with("content-type", "text/plain"));
    }
  }

  private boolean isTaken(ObjectVersion log) throws IOException {
    var target = log.bucket();
    var sender = new ServicePrincipal("logging.s3.amazonaws.com", bucket.arn(), bucket.owner());
    var needed = Requirement.on("s3:PutObject", log.arn(), target.owner(), "");
    return bucket.surroundings().iam().allows(sender, needed)
        && !Encryption.defaultsToKms(target)
        && new ObjectLock(target).defaultRetention().isEmpty();
  }

  private static DateTimeFormatter format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
  }

  private static Refused invalidTarget(String message) {
    return new Refused(400, "InvalidTargetBucketForLogging", message);
  }
}
