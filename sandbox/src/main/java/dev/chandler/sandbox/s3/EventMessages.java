package dev.chandler.sandbox.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Caller;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/** The messages in which S3 reports a bucket's events, as the members of SendMessage. */
record EventMessages(Bucket bucket) {
  private static final DateTimeFormatter MILLISECONDS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

  /** Returns a key as events give it, which is also the form that filters are compared with. */
  static String encoded(String key) {
    return URLEncoder.encode(key, UTF_8).replace("%2F", "/");
  }

  ObjectNode test() {
    return message(
        Trees.object()
            .put("Service", "Amazon S3")
            .put("Event", "s3:TestEvent")
            .put("Time", MILLISECONDS.format(now()))
            .put("Bucket", bucket.name())
            .put("RequestId", UUID.randomUUID().toString())
            .put("HostId", "sandbox"));
  }

  ObjectNode of(ObjectChange change, String ruleId, Caller cause) throws IOException {
    var body = Trees.object();
    var record =
        body.putArray("Records")
            .addObject()
            .put("eventVersion", change.event().startsWith("ObjectTagging") ? "2.3" : "2.1")
            .put("eventSource", "aws:s3")
            .put("awsRegion", bucket.region())
            .put("eventTime", MILLISECONDS.format(now()))
            .put("eventName", change.event());
    record.putObject("userIdentity").put("principalId", "AWS:" + cause.arn());
    record.putObject("requestParameters").put("sourceIPAddress", "127.0.0.1");
    record
        .putObject("responseElements")
        .put("x-amz-request-id", UUID.randomUUID().toString())
        .put("x-amz-id-2", "sandbox");
    var s3 = record.putObject("s3").put("s3SchemaVersion", "1.0").put("configurationId", ruleId);
    s3.putObject("bucket")
        .put("name", bucket.name())
        .put("arn", bucket.arn())
        .putObject("ownerIdentity")
        .put("principalId", bucket.owner());
    s3.set("object", described(change));
    return message(body);
  }

  private ObjectNode described(ObjectChange change) throws IOException {
    var object = change.object();
    var described = Trees.object().put("key", encoded(object.key()));
    if (!change.event().startsWith("ObjectRemoved")) {
      var head = object.head();
      if (change.isCreation() && head.succeeded()) {
        described.put("size", Long.parseLong(head.header("content-length")));
      }
      described.put("eTag", head.header("etag").replace("\"", ""));
    }
    if (!object.id().isEmpty()) {
      described.put("versionId", object.id());
    }
    return described.put(
        "sequencer", "%018X".formatted(ChronoUnit.MICROS.between(Instant.EPOCH, now())));
  }

  private Instant now() {
    return bucket.surroundings().clock().instant();
  }

  private static ObjectNode message(ObjectNode body) {
    return Trees.object().put("MessageBody", body.toString());
  }
}
