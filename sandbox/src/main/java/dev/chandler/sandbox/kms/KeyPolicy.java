package dev.chandler.sandbox.kms;

import com.google.common.base.Utf8;
import dev.chandler.sandbox.iam.PolicyText;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Refused;
import java.io.IOException;

/** What KMS takes as a key's policy, and the policy that it gives to its own keys. */
final class KeyPolicy {
  private static final int MAX_BYTES = 32_768;

  private KeyPolicy() {}

  /** Returns the policy as KMS would store it, or throws if KMS would refuse it. */
  static String checked(String text, Moto moto, String account) throws IOException {
    if (Utf8.encodedLength(text) > MAX_BYTES) {
      throw new Refused(400, "LimitExceededException", "The key policy is longer than 32 KB.");
    }
    var policy =
        PolicyText.parse(text)
            .filter(it -> !it.statements().isEmpty())
            .orElseThrow(() -> malformed("The key policy is not a valid policy document."));
    if (!policy.alwaysNamesPrincipals()) {
      throw malformed("Policy contains a statement with no principal.");
    }
    if (policy.missingRole(moto, account).isPresent()) {
      throw malformed("Policy contains a statement with one or more invalid principals.");
    }
    return policy.normalized();
  }

  static Refused lockout() {
    return malformed(
        "The new key policy will not allow you to update the key policy in the future.");
  }

  /**
   * Returns the policy of an AWS managed key. Anyone in the account may use the key through its
   * service, with no permission of their own, and nobody may change it.
   */
  static String managedBy(String service, String account, String region) {
    return """
    {"Version": "2012-10-17", "Id": "auto-%1$s", "Statement": [
      {"Effect": "Allow", "Principal": {"AWS": "*"}, "Resource": "*",
       "Action": ["kms:Encrypt", "kms:Decrypt", "kms:ReEncrypt*", "kms:GenerateDataKey*",
                  "kms:CreateGrant", "kms:DescribeKey"],
       "Condition": {"StringEquals": {"kms:CallerAccount": "%2$s",
                                      "kms:ViaService": "%1$s.%3$s.amazonaws.com"}}},
      {"Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::%2$s:root"}, "Resource": "*",
       "Action": ["kms:Describe*", "kms:Get*", "kms:List*", "kms:RevokeGrant"]}]}
    """
        .formatted(service, account, region);
  }

  private static Refused malformed(String message) {
    return new Refused(400, "MalformedPolicyDocumentException", message);
  }
}
