package dev.chandler.sandbox.s3;

import com.google.common.xml.XmlEscapers;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * A bucket's default encryption, and its block on customer-provided keys (SSE-C). The block is a
 * setting of its own, which stays as it is unless a request names it.
 */
final class Encryption {

  private static final String SETTING = "encryption";
  private static final String HEADER = "x-amz-server-side-encryption";
  private static final String CUSTOMER_HEADER = HEADER + "-customer-algorithm";
  private static final String BY_DEFAULT = "ApplyServerSideEncryptionByDefault";
  private static final String S3_KEYS = "AES256";
  private static final String CUSTOMER_KEYS = "SSE-C";
  private static final String NONE = "NONE";
  private static final Set<String> KMS = Set.of("aws:kms", "aws:kms:dsse");

  private Encryption() {}

  static void applyDefault(Bucket bucket) {
    bucket.keep(Bucket.Extra.BLOCKED_ENCRYPTION_TYPE, CUSTOMER_KEYS);
  }

  static Reply get(Bucket bucket) throws IOException {
    var reply = bucket.get(SETTING);
    var document = reply.succeeded() ? reply.text() : document(S3_KEYS, "", false);
    var block =
        "<BlockedEncryptionTypes><EncryptionType>%s</EncryptionType></BlockedEncryptionTypes>"
            .formatted(blockedIn(bucket));
    return Reply.of(200, "application/xml", document.replace("</Rule>", block + "</Rule>"));
  }

  static Reply put(Bucket bucket, Xml configuration) throws IOException {
    var rules = configuration.all("Rule");
    if (rules.size() != 1) {
      throw S3Errors.malformed();
    }
    var rule = rules.getFirst();
    var types = rule.texts("EncryptionType");
    var algorithm =
        rule.all(BY_DEFAULT).isEmpty() && !types.isEmpty()
            ? S3_KEYS
            : rule.text(BY_DEFAULT, "SSEAlgorithm");
    var key = rule.text(BY_DEFAULT, "KMSMasterKeyID");
    if (!List.of(CUSTOMER_KEYS, NONE).containsAll(types)
        || !(algorithm.equals(S3_KEYS) || KMS.contains(algorithm))) {
      throw S3Errors.malformed();
    }
    if (!key.isEmpty() && !KMS.contains(algorithm)) {
      throw S3Errors.invalidArgument(
          "a KMSMasterKeyID is not applicable if the default sse algorithm is not aws:kms or aws:kms:dsse");
    }
    var reply =
        bucket.put(SETTING, document(algorithm, key, rule.text("BucketKeyEnabled").equals("true")));
    if (reply.succeeded() && !types.isEmpty()) {
      bucket.keep(
          Bucket.Extra.BLOCKED_ENCRYPTION_TYPE,
          types.contains(CUSTOMER_KEYS) ? CUSTOMER_KEYS : NONE);
    }
    return reply;
  }

  static boolean defaultsToKms(Bucket bucket) throws IOException {
    return bucket
        .find(SETTING)
        .filter(it -> KMS.contains(it.text("Rule", BY_DEFAULT, "SSEAlgorithm")))
        .isPresent();
  }

  /** Adds the encryption that every object has by default, which moto does not report. */
  static Reply reported(Reply reply, Call call) {
    var named =
        reply.headers().containsKey(HEADER) || !call.request().header(CUSTOMER_HEADER).isEmpty();
    return named || !reply.succeeded() ? reply : reply.with(HEADER, S3_KEYS);
  }

  static void checkNotBlocked(Bucket bucket, Call call) {
    if (!call.request().header(CUSTOMER_HEADER).isEmpty()
        && blockedIn(bucket).equals(CUSTOMER_KEYS)) {
      throw S3Errors.blocked(
          call,
          "this bucket has blocked upload requests that specify Server Side Encryption with Customer provided keys (SSE-C). Please specify a different server-side encryption type.");
    }
  }

  private static String blockedIn(Bucket bucket) {
    return bucket.extra(Bucket.Extra.BLOCKED_ENCRYPTION_TYPE).orElse(NONE);
  }

  private static String document(String algorithm, String key, boolean bucketKey) {
    return """
        <ServerSideEncryptionConfiguration><Rule><ApplyServerSideEncryptionByDefault>\
        <SSEAlgorithm>%s</SSEAlgorithm>%s</ApplyServerSideEncryptionByDefault>\
        <BucketKeyEnabled>%s</BucketKeyEnabled></Rule></ServerSideEncryptionConfiguration>"""
        .formatted(
            algorithm,
            key.isEmpty()
                ? ""
                : "<KMSMasterKeyID>"
                    + XmlEscapers.xmlContentEscaper().escape(key)
                    + "</KMSMasterKeyID>",
            bucketKey);
  }
}
