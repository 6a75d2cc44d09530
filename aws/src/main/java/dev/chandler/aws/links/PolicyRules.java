package dev.chandler.aws.links;

import com.google.common.base.CharMatcher;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.PolicySpec;
import dev.chandler.api.PolicyStatement;
import dev.chandler.aws.Principal;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the mistakes in the fields that Buckets, Queues and Topics share, without calling AWS. */
public final class PolicyRules {
  private static final int MOST_QUEUE_ACTIONS = 7;
  private static final String OF_WHOLE_BUCKET = "(?i).*(Bucket|Configuration).*";
  private static final List<String> TOPIC_ACTIONS =
      Statement.actions(
          "sns",
          """
          AddPermission DeleteTopic GetDataProtectionPolicy GetTopicAttributes ListSubscriptionsByTopic
          Publish PutDataProtectionPolicy Receive RemovePermission SetTopicAttributes Subscribe
          """);

  private PolicyRules() {}

  public static void check(SpecRules rules, PolicySpec spec, Service service) {

    var sharing = spec.sharedWith();
    if (sharing != null) {
      checkPrefix(rules, "spec.sharedWith.prefix", sharing.prefix(), service);
    }
    var hasKey = spec.kmsKey() != null || spec.kmsKeyArn() != null;
    SpecRules.each(
        "spec.statements",
        spec.statements(),
        (field, it) -> {
          checkStatement(rules, field, it, service);
          rules.refuseIf(
              hasKey && isPublic(it) && it.conditions().isEmpty(),
              field + ".principals",
              "the public cannot use what a KMS key encrypts; remove the key, or name the principals");
        });
  }

  static boolean isPublic(PolicyStatement statement) {
    return statement.effect() == IdentitySpec.Effect.Allow && statement.principals().contains("*");
  }

  public static void checkStatement(
      SpecRules rules, String field, PolicyStatement statement, Service service) {
    rules
        .requireEach(
            field + ".principals",
            statement.principals(),
            it -> Principal.parse(it).filter(found -> !found.isProvider()).isPresent(),
            "is not an account's id, the ARN of a role or user, an organization's id, a service such as events.amazonaws.com, or *")
        .requireEach(
            field + ".actions",
            statement.actions(),
            it -> it.matches(Statement.ACTION) && service.has(it),
            "is not an action that starts with " + service.prefix() + ":")
        .requireEach(
            field + ".actions",
            statement.actions(),
            it ->
                service != Service.SNS
                    || !service.has(it)
                    || TOPIC_ACTIONS.stream().anyMatch(it::equalsIgnoreCase),
            "a topic's policy takes no wildcard, and only these: "
                + String.join(", ", TOPIC_ACTIONS))
        .refuseIf(
            service == Service.SQS && statement.actions().size() > MOST_QUEUE_ACTIONS,
            field + ".actions",
            "SQS allows a statement " + MOST_QUEUE_ACTIONS + " actions; split it")
        .requireEach(
            field + ".actions",
            statement.actions(),
            it ->
                statement.prefix() == null
                    || service != Service.S3
                    || Service.isListing(it)
                    || !it.matches(OF_WHOLE_BUCKET),
            "is about the whole bucket, and so cannot go with a prefix")
        .checkConditions(field, statement.conditions());
    checkPrefix(rules, field + ".prefix", statement.prefix(), service);
  }

  /** Checks a prefix of keys that goes into a policy. */
  public static void checkPrefix(
      SpecRules rules, String field, @Nullable String prefix, Service service) {
    if (prefix != null) {
      rules
          .refuseIf(service != Service.S3, field, "is only for a bucket")
          .refuseIf(
              CharMatcher.anyOf("*?$").matchesAnyOf(prefix),
              field,
              "is plain text, and covers every key that starts with it; remove the *, ? or $")
          .refuseIf(
              !CharMatcher.inRange(' ', '\u00ff').matchesAllOf(prefix),
              field,
              "IAM allows only Latin-1 characters in a policy");
    }
  }
}
