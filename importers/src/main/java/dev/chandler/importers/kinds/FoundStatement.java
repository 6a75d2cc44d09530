package dev.chandler.importers.kinds;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.IdentitySpec.Condition;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Grants;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.PolicyCondition;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Principal;
import dev.chandler.aws.Statement;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the parts of a policy's statement, as a spec would write them. */
record FoundStatement(JsonNode json, CloudAccount account) {

  private static final int ACTIONS_NAMED = 3;

  /** The statements of a policy in state. Empty if the text is not a policy. */
  static PolicyDocument policy(String document) {
    try {
      return PolicyDocument.of(document).only(JsonNode::isObject);
    } catch (IllegalArgumentException _) {
      return PolicyDocument.EMPTY;
    }
  }

  /**
   * As much of an Account as it takes to render statements. Chandler's own principal is known only
   * from a Deny that Chandler has written, where it is the last to be exempt.
   */
  static CloudAccount accountOf(Draft draft, Drafts drafts, PolicyDocument policy) {
    var principal =
        policy.only(KeptStatements::isOwn).only(PolicyDocument::denies).statements().stream()
            .flatMap(it -> Grants.texts(it.at("/Condition/ArnNotEquals/aws:PrincipalArn")))
            .reduce((_, last) -> last)
            .orElse("arn:" + draft.main().partition() + ":iam::000000000000:role/chandler");
    return Json.convert(
        Map.of(
            "accountId", drafts.accountIdOf(draft.main()).orElse("000000000000"),
            "principal", principal,
            "region", draft.main().region().orElse("us-east-1"),
            "tags", Map.of()),
        CloudAccount.class);
  }

  /** What messages call a statement. */
  static String nameOf(JsonNode statement) {
    var actions =
        Grants.texts(
                statement.has("Action") ? statement.get("Action") : statement.path("NotAction"))
            .toList();
    return statement.path("Sid").asText("").isEmpty()
        ? "the statement about "
            + actions.stream().limit(ACTIONS_NAMED).collect(joining(", "))
            + (actions.size() > ACTIONS_NAMED ? " and more" : "")
        : "statement " + statement.get("Sid").asText();
  }

  IdentitySpec.Effect effect() {
    return PolicyDocument.denies(json) ? IdentitySpec.Effect.Deny : IdentitySpec.Effect.Allow;
  }

  List<String> actions() {
    return Grants.texts(json.path("Action")).toList();
  }

  List<String> resources() {
    return Grants.texts(json.path("Resource")).toList();
  }

  /** Empty if any of the principals is one that a spec cannot name. */
  List<String> principals() {
    var principal = json.path("Principal");
    var named =
        (principal.isObject() ? principal.valueStream() : Stream.of(principal))
            .flatMap(Grants::texts)
            .map(it -> it.replaceFirst("^arn:[\\w-]+:iam::(\\d{12}):root$", "$1"))
            .toList();
    var all = named.equals(List.of("*")) && !organizations().isEmpty() ? organizations() : named;
    return all.stream().allMatch(it -> Principal.parse(it).isPresent()) ? all : List.of();
  }

  private List<String> organizations() {
    return Grants.texts(json.at("/Condition/StringEquals/aws:PrincipalOrgID")).toList();
  }

  /** The conditions, without those that Chandler adds by itself. */
  List<Condition> conditions() {
    var added =
        Set.of(
            new Condition(
                "StringEqualsIfExists", "aws:SourceAccount", List.of(account.accountId())),
            new Condition("ArnNotEquals", Statement.PRINCIPAL_ARN, List.of(account.principal())),
            new Condition("StringEquals", "aws:PrincipalOrgID", principals()));
    return allConditions().filter(it -> !added.contains(it)).toList();
  }

  private Stream<Condition> allConditions() {
    return PolicyCondition.in(json).stream()
        .map(it -> new Condition(it.test(), it.key(), it.values()));
  }

  boolean hasConditionOn(String keys) {
    return allConditions().anyMatch(it -> it.key().matches("(?i)" + keys));
  }
}
