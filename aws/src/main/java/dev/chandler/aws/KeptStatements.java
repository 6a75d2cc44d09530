package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.tofu.Resource;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Keeps others' statements in a policy that Chandler writes: on an adopted role all of them, and
 * elsewhere those that deny, since that is how a resource is quarantined.
 */
public final class KeptStatements {
  private static final String OWN = "Chandler";

  /** The argument that holds the policy, by the resource's type. */
  private static final Map<String, String> POLICIES =
      Map.of(
          "aws_iam_role",
          "assume_role_policy",
          "aws_iam_role_policy",
          "policy",
          "aws_s3_bucket_policy",
          "policy");

  private KeptStatements() {}

  /** A document for an adopted resource. Its statements get ids that tell them from the others. */
  public static String marked(String document) {
    var statements = PolicyDocument.of(document).statements();
    return new PolicyDocument(
            IntStream.range(0, statements.size())
                .<JsonNode>mapToObj(i -> ((ObjectNode) statements.get(i)).put("Sid", OWN + i))
                .toList())
        .document();
  }

  static Resource refit(Resource resource, JsonNode present) {
    var argument = POLICIES.get(resource.type());
    if (argument == null
        || !(resource.arguments().values().get(argument) instanceof String document)) {
      return resource;
    }
    var wanted = PolicyDocument.of(document);
    var sharesIt = wanted.statements().stream().anyMatch(KeptStatements::isOwn);
    // An Identity's own policy may have had a Deny that has now left its spec.
    var quarantines =
        !resource.type().equals("aws_iam_role_policy") && isAboutTheSame(present, document);
    var kept =
        PolicyDocument.of(present.path(argument).asText(""))
            .only(
                it ->
                    sharesIt
                        ? !isOwn(it)
                        : quarantines && PolicyDocument.denies(it) && !wanted.has(it));
    return kept.isEmpty() ? resource : resource.with(argument, kept.plus(wanted).document());
  }

  /** A bucket that is being replaced has the policy of the old one. */
  private static boolean isAboutTheSame(JsonNode present, String document) {
    return !present.has("bucket")
        || document.contains(":::" + present.path("bucket").asText() + "\"");
  }

  private static boolean isOwn(JsonNode statement) {
    return statement.path("Sid").asText().matches(OWN + "\\d+");
  }
}
