package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import java.io.IOException;

/** A bucket's versioning and its payer. */
final class BucketSettings {
  private static final String ENABLED = "Enabled";

  private BucketSettings() {}

  static Reply putVersioning(Bucket bucket, Call call) throws IOException {
    var status = S3Errors.parse(call).text("Status");
    if (status.isEmpty()) {
      throw new Refused(
          400,
          "IllegalVersioningConfigurationException",
          "The Versioning element must be specified");
    }
    if (!status.matches("Enabled|Suspended")) {
      throw S3Errors.malformed();
    }
    if (!status.equals(ENABLED) && new ObjectLock(bucket).isEnabled()) {
      throw S3Errors.invalidState(
          "An Object Lock configuration is present on this bucket, so the versioning state cannot be changed.");
    }
    if (!status.equals(ENABLED) && new Replication(bucket).find().isPresent()) {
      throw S3Errors.invalidState(
          "A replication configuration is present on this bucket, so you cannot change the versioning state.");
    }
    return bucket.moto().forward(call);
  }

  static Reply payer(Bucket bucket) {
    return Reply.of(
        200,
        "application/xml",
        "<RequestPaymentConfiguration><Payer>%s</Payer></RequestPaymentConfiguration>"
            .formatted(bucket.extra(Bucket.Extra.PAYER).orElse("BucketOwner")));
  }

  static Reply putPayer(Bucket bucket, Call call) {
    var payer = S3Errors.parse(call).text("Payer");
    if (!payer.matches("BucketOwner|Requester")) {
      throw S3Errors.malformed();
    }
    bucket.keep(Bucket.Extra.PAYER, payer);
    return Reply.of(200, "application/xml", "");
  }
}
