package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.kms.KeyUse;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;
import java.util.Map;

/** S3's use of KMS keys for one object, on a caller's behalf. */
record ObjectKeys(Bucket bucket, String key, Caller caller) {
  static final String ALGORITHM = "x-amz-server-side-encryption";
  static final String KEY_ID = ALGORITHM + "-aws-kms-key-id";
  private static final String BUCKET_KEY = ALGORITHM + "-bucket-key-enabled";
  private static final String BY_DEFAULT = "ApplyServerSideEncryptionByDefault";

  /** Returns whether moto's reply is about an object that KMS encrypts. */
  static boolean usesKms(Reply object) {
    return object.header(ALGORITHM).startsWith("aws:kms");
  }

  /**
   * Checks that the caller may use the key that an upload names, or else the bucket's.
   *
   * @return the upload with that key's ARN in it, which moto records and reports to each reader
   */
  Request encrypting(Request upload, String... actions) throws IOException {
    var rule = bucket.find("encryption").flatMap(it -> it.all("Rule").stream().findFirst());
    var algorithm = upload.header(ALGORITHM);
    var reference = upload.header(KEY_ID);
    if (algorithm.isEmpty()
        && upload.header(ALGORITHM + "-customer-algorithm").isEmpty()
        && rule.isPresent()) {
      algorithm = rule.get().text(BY_DEFAULT, "SSEAlgorithm");
      reference = rule.get().text(BY_DEFAULT, "KMSMasterKeyID");
    }
    if (!algorithm.startsWith("aws:kms")) {
      return upload;
    }
    var bucketKey =
        upload
            .headers()
            .getOrDefault(BUCKET_KEY, rule.map(it -> it.text("BucketKeyEnabled")).orElse(""));
    var arn = use(reference, bucketKey, actions);
    return upload.with(ALGORITHM, algorithm).with(KEY_ID, arn);
  }

  /** Checks that the caller may decrypt the object that moto's reply is about. */
  void checkDecrypting(Reply object) throws IOException {
    if (object.succeeded() && usesKms(object)) {
      use(object.header(KEY_ID), object.header(BUCKET_KEY), KeyUse.DECRYPT);
    }
  }

  /**
   * An id or alias is looked up in the caller's account, but S3's own key is the bucket owner's.
   */
  private String use(String reference, String bucketKey, String... actions) throws IOException {
    var scope = new Scope(reference.isEmpty() ? bucket.owner() : caller.account(), bucket.region());
    var context =
        Map.of("aws:s3:arn", Boolean.parseBoolean(bucketKey) ? bucket.arn() : bucket.arn(key));
    try {
      return new KeyUse(bucket.surroundings(), scope, "s3", context)
          .require(caller, reference.isEmpty() ? "alias/aws/s3" : reference, actions);
    } catch (Refused refused) {
      throw switch (refused.code()) {
        case KeyUse.DENIED -> refused.as(403, "AccessDenied");
        case KeyUse.INVALID_STATE -> refused.as(400, "KMS.KMSInvalidStateException");
        default -> refused;
      };
    }
  }
}
