package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Grants;
import dev.chandler.aws.identity.IdentityKind;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Remark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An entry that is only an IAM user, as an Identity with the same rights. */
record UserEntry(Move move) {
  private static final Set<String> STATED =
      Set.of("Sid", "Effect", "Action", "Resource", "Condition");

  /** Declares an {@code aws-iam-service-account}. */
  void declareWithPolicies() {
    var values = move.values();
    var identity = identity();
    var policies = values.get("policies");
    policies
        .texts()
        .forEach(it -> move.inState("aws_iam_user_policy_attachment", move.id() + "-" + it));
    identity.set(
        "policies",
        Lists.transform(policies.texts(), move.entry().account()::managedPolicyArn),
        policies);
    var policy = values.get("user_policy");
    var variables = values.get("variables").textsByKey();
    if (policy.isPresent()) {
      new OldUser(move).policyInState(move.id());
      identity.set("statements", statements(policy, variables), policy);
      move.secret().keep(values.get("variables"), List.copyOf(variables.keySet()));
    }
    var access = values.get("aws_infrastructure_access");
    if (access.isPresent()) {
      access.remark(
          Remark.Kind.STAYS,
          "is a role in a cluster's AWS account that trusts this user, and would not trust an Identity");
    }
  }

  /** Declares a {@code secrets-manager-service-account}. */
  void declareForSecrets() {
    var prefix = move.values().get("secrets_prefix");
    var secrets = "arn:aws:secretsmanager:*:*:secret:" + prefix.requiredText() + "/*";
    identity()
        .set(
            "statements",
            List.of(allow("secretsmanager:ListSecrets", "*"), allow("secretsmanager:*", secrets)),
            prefix);
    new OldUser(move).policyInState(move.id());
    move.secret().keep(prefix, List.of("secrets_prefix"));
  }

  private PlannedObject identity() {
    var identity = new OldUser(move).replacement();
    move.secret().writer(identity, IdentityKind.KEYS).gain("role-arn");
    return identity;
  }

  private static IdentitySpec.InlineStatement allow(String action, String resource) {
    return new IdentitySpec.InlineStatement(
        IdentitySpec.Effect.Allow, List.of(action), List.of(resource), List.of());
  }

  /** A part of a policy would give other rights than the whole, so the entry needs all of it. */
  private static List<IdentitySpec.InlineStatement> statements(
      Field field, Map<String, String> variables) {
    var text = new Policy(field).text(variables).filter(it -> !it.contains("${"));
    if (text.isEmpty()) {
      if (field.json().isPresent()) {
        field.remark(
            Remark.Kind.STAYS,
            "has a policy variable or a Terraform expression, which an Identity's statements cannot have");
      }
      return List.of();
    }
    var written = Json.read(text.get()).path("Statement");
    var statements = written.isObject() ? List.of(written) : written.valueStream().toList();
    if (statements.isEmpty()) {
      field.fail("has no Statement");
    }
    return statements.stream().map(it -> statement(it, field)).toList();
  }

  private static IdentitySpec.InlineStatement statement(JsonNode written, Field field) {
    written
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(it -> !STATED.contains(it))
        .forEach(
            it ->
                field.remark(
                    Remark.Kind.STAYS,
                    "has " + it + ", which an Identity's statements cannot have"));
    var effect = written.path("Effect").asText();
    if (!effect.matches("Allow|Deny")) {
      field.fail("has a statement whose Effect is neither Allow nor Deny");
    }
    var conditions = new ArrayList<IdentitySpec.Condition>();
    for (var test : written.path("Condition").properties()) {
      test.getValue()
          .forEachEntry(
              (key, values) ->
                  conditions.add(
                      new IdentitySpec.Condition(
                          test.getKey(), key, Grants.texts(values).toList())));
    }
    return new IdentitySpec.InlineStatement(
        effect.equals("Allow") ? IdentitySpec.Effect.Allow : IdentitySpec.Effect.Deny,
        Grants.texts(written.path("Action")).toList(),
        Grants.texts(written.path("Resource")).toList(),
        conditions);
  }
}
