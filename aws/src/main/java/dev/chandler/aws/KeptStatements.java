package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.tofu.Resource;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Keeps the statements that others have added to a policy that Chandler writes. An adopted role
 * keeps all of them. Other resources keep only Deny statements, since that is how a resource is
 * quarantined.
 */
public final class KeptStatements {

  /** The start of the Sids of Chandler's statements in a policy that it shares with others. */
  private static final String SHARING = "Chandler";

  /**
   * The same in a policy that is Chandler's, so that its own Deny is not taken for a quarantine.
   */
  private static final String OWNING = "ChandlerOwn";

  /** The argument that holds the policy, by the resource's type. */
  private static final Map<String, String> POLICIES =
      Map.of(
          "aws_iam_role",
          "assume_role_policy",
          "aws_iam_role_policy",
          "policy",
          "aws_s3_bucket_policy",
          "policy",
          "aws_sns_topic_policy",
          "policy",
          "aws_sqs_queue_policy",
          "policy");

  private KeptStatements() {}

  /**
   * Gives each statement a Sid that marks it as Chandler's, for the policy of an adopted resource.
   */
  public static String marked(String document, boolean isAdopted) {
    var statements = PolicyDocument.of(document).statements();
    return new PolicyDocument(
            IntStream.range(0, statements.size())
                .<JsonNode>mapToObj(
                    i ->
                        ((ObjectNode) statements.get(i))
                            .put("Sid", (isAdopted ? SHARING : OWNING) + i))
                .toList())
        .document();
  }

  /**
   * Fits a policy's resource to the statements that the policy has now.
   *
   * @param withdrawn statements of others that are not to be kept
   */
  static Resource refit(Resource resource, JsonNode present, PolicyDocument withdrawn) {
    var argument = POLICIES.get(resource.type());
    if (argument == null
        || !(resource.arguments().values().get(argument) instanceof String document)) {
      return resource;
    }
    var wanted = PolicyDocument.of(document);
    var text = present.path(argument).asText("");
    var found = PolicyDocument.of(text);
    if (wanted.statements().stream()
        .anyMatch(it -> it.path("Sid").asText().matches(SHARING + "\\d+"))) {
      var shared = shared(wanted, found, withdrawn);
      return resource.with(argument, shared.isSameAs(found) ? text : shared.document());
    }
    // A role's inline policy is exempt, since a Deny there may be one that was just removed from
    // the Identity's spec.
    var quarantines =
        !resource.type().equals("aws_iam_role_policy") && isAboutTheSame(present, document);
    var kept =
        found.only(it -> quarantines && !isOwn(it) && PolicyDocument.denies(it) && !wanted.has(it));
    return kept.isEmpty() ? resource : resource.with(argument, kept.plus(wanted).document());
  }

  /** An adopted policy gets no new statement for what its other statements do already. */
  private static PolicyDocument shared(
      PolicyDocument wanted, PolicyDocument found, PolicyDocument withdrawn) {
    var own = found.only(KeptStatements::isOwn);
    var kept = found.only(it -> !isOwn(it) && !withdrawn.has(it));
    var granted = Grants.of(kept);
    return kept.plus(wanted.only(it -> own.has(it) || !granted.imply(it)));
  }

  /**
   * Whether the current policy belongs to the same bucket. While a bucket is being replaced, the
   * current policy is the old bucket's.
   */
  private static boolean isAboutTheSame(JsonNode present, String document) {
    var name =
        present.has("bucket")
            ? present.path("bucket").asText()
            : present.has("queue_url")
                ? present.path("queue_url").asText().replaceFirst(".*/", "")
                : present.has("owner")
                    ? present.path("arn").asText().replaceFirst(".*:", "")
                    : null;
    return name == null || document.contains(":" + name + "\"");
  }

  public static boolean isOwn(JsonNode statement) {
    return statement.path("Sid").asText().matches("(" + SHARING + "|" + OWNING + ")\\d+");
  }
}
