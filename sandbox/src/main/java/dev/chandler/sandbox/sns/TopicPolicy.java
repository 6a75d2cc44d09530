package dev.chandler.sandbox.sns;

import com.google.common.base.Utf8;
import dev.chandler.sandbox.iam.PolicyText;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;

/** What SNS takes as a topic's policy, and the policy that a topic starts with. */
final class TopicPolicy {
  private static final int MAX_BYTES = 30_720;
  private static final int MAX_STATEMENTS = 100;
  private static final Pattern ACTION =
      Pattern.compile(
          "(?i)sns:((Get|Set)TopicAttributes|(Add|Remove)Permission|DeleteTopic|Subscribe"
              + "|ListSubscriptionsByTopic|Publish|Receive|(Get|Put)DataProtectionPolicy)");

  private TopicPolicy() {}

  /**
   * Returns the default policy. It allows no role anything, as a role's call has no SourceOwner.
   */
  static String initial(TopicArn topic) {
    var text =
        """
        {"Version": "2008-10-17", "Id": "__default_policy_ID", "Statement": [{
          "Sid": "__default_statement_ID", "Effect": "Allow", "Principal": {"AWS": "*"},
          "Action": ["SNS:GetTopicAttributes", "SNS:SetTopicAttributes", "SNS:AddPermission",
                     "SNS:RemovePermission", "SNS:DeleteTopic", "SNS:Subscribe",
                     "SNS:ListSubscriptionsByTopic", "SNS:Publish"],
          "Resource": "%s", "Condition": {"StringEquals": {"AWS:SourceOwner": "%s"}}}]}
        """
            .formatted(topic.text(), topic.account());
    return Request.objectIn(text).toString();
  }

  /** Returns the policy as SNS would store it, or throws if SNS would refuse it. */
  static String checked(String text, TopicArn topic, Moto moto) throws IOException {
    var policy =
        PolicyText.parse(text)
            .filter(it -> !it.statements().isEmpty())
            .orElseThrow(() -> SnsErrors.invalid("Policy Error: null"));
    if (Utf8.encodedLength(policy.normalized()) > MAX_BYTES) {
      throw SnsErrors.invalid("Policy is too long!");
    }
    if (policy.statements().size() > MAX_STATEMENTS) {
      throw SnsErrors.invalid("Policy contains too many statements!");
    }
    var ids = new HashSet<String>();
    for (var statement : policy.statements()) {
      if (statement.has("Sid") && !ids.add(statement.path("Sid").asText())) {
        throw SnsErrors.invalid("Every policy statement must have a unique ID");
      }
      if (!PolicyText.texts(statement.path("Action")).allMatch(ACTION.asMatchPredicate())) {
        throw SnsErrors.invalid("Policy statement action out of service scope!");
      }
      if (!PolicyText.texts(statement.path("Resource")).toList().equals(List.of(topic.text()))) {
        throw SnsErrors.invalid("Policy statement must apply to a single resource!");
      }
    }
    if (!policy.alwaysNamesPrincipals() || policy.missingRole(moto, topic.account()).isPresent()) {
      throw SnsErrors.invalid("Policy Error: PrincipalNotFound");
    }
    return policy.normalized();
  }
}
