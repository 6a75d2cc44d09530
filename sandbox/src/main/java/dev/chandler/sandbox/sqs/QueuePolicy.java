package dev.chandler.sandbox.sqs;

import com.google.common.base.Utf8;
import dev.chandler.sandbox.iam.PolicyText;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Refused;
import java.io.IOException;

/** SQS's limits on a queue's policy. */
final class QueuePolicy {
  private static final int MAX_BYTES = 8192;
  private static final int MAX_STATEMENTS = 20;
  private static final int MAX_ACTIONS = 7;

  private QueuePolicy() {}

  /** Returns the policy as SQS would store it, or throws if SQS would refuse it. */
  static String checked(PolicyText policy, Moto moto, String account) throws IOException {
    var text = policy.normalized();
    if (Utf8.encodedLength(text) > MAX_BYTES) {
      throw new Refused(403, "OverLimit", "Submitted policy is over max allowed size.");
    }
    checkCount("Statements", policy.statements().size(), MAX_STATEMENTS);
    for (var statement : policy.statements()) {
      checkCount("Actions", PolicyText.texts(statement.path("Action")).count(), MAX_ACTIONS);
    }
    if (policy.missingRole(moto, account).isPresent()) {
      throw new Refused(400, "InvalidAttributeValue", "Invalid value for the parameter Policy.");
    }
    return text;
  }

  private static void checkCount(String what, long found, int most) {
    if (found > most) {
      throw new Refused(
          403,
          "OverLimit",
          "%d %s were found, maximum allowed is %d.".formatted(found, what, most));
    }
  }
}
