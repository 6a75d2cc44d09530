package dev.chandler.sandbox.s3;

import com.google.common.primitives.Ints;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;

/** A bucket's Object Lock, which can be turned on at any time and never off. */
record ObjectLock(Bucket bucket) {
  static final String BYPASS = "x-amz-bypass-governance-retention";
  private static final String SETTING = "object-lock";
  private static final String ENABLED = "Enabled";
  private static final int MAX_YEARS = 100;

  boolean isEnabled() throws IOException {
    return bucket.has(SETTING, "ObjectLockEnabled", ENABLED);
  }

  Optional<Xml> defaultRetention() throws IOException {
    return bucket
        .find(SETTING)
        .flatMap(it -> it.all("Rule", "DefaultRetention").stream().findFirst());
  }

  Reply put(Call call) throws IOException {
    var configuration = S3Errors.parse(call);
    if (!configuration.text("ObjectLockEnabled").equals(ENABLED)) {
      throw S3Errors.malformed();
    }
    configuration.all("Rule").forEach(ObjectLock::check);
    if (!bucket.isVersioned()) {
      throw S3Errors.invalidState(
          "Versioning must be 'Enabled' on the bucket to apply a Object Lock configuration");
    }
    return bucket.moto().forward(call);
  }

  /** Gives an object the default retention, which moto does not do after a multipart upload. */
  void retain(ObjectVersion object) throws IOException {
    var retention = defaultRetention().orElse(null);
    if (retention == null) {
      return;
    }
    var period =
        Period.of(
            Integer.parseInt(retention.text("Years")), 0, Integer.parseInt(retention.text("Days")));
    var now = bucket.surroundings().clock().instant().truncatedTo(ChronoUnit.SECONDS);
    var document =
        "<Retention><Mode>%s</Mode><RetainUntilDate>%s</RetainUntilDate></Retention>"
            .formatted(
                retention.text("Mode"), now.atOffset(ZoneOffset.UTC).plus(period).toInstant());
    bucket.moto().write(bucket.owner(), withChecksum(object.request("PUT", "retention", document)));
  }

  /**
   * Claims a checksum, which moto demands of every PUT that a retention applies to, even a copy.
   */
  static Request withChecksum(Request request) {
    return request.with("x-amz-sdk-checksum-algorithm", "CRC32");
  }

  private static void check(Xml rule) {
    var periods = Stream.of("Days", "Years").flatMap(it -> rule.texts(it).stream()).toList();
    var period = periods.size() == 1 ? Ints.tryParse(periods.getFirst()) : null;
    if (period == null || !rule.text("DefaultRetention", "Mode").matches("GOVERNANCE|COMPLIANCE")) {
      throw S3Errors.malformed();
    }
    if (period < 1 || period > MAX_YEARS * (rule.texts("Days").isEmpty() ? 1 : 365)) {
      throw S3Errors.invalidArgument("Default retention period must be from 1 day to 100 years.");
    }
  }
}
