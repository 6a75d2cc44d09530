package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.aws.identity.IdentityKind;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An {@code aws-iam-role} entry. */
record RoleEntry(Move move) {

  void declare() {
    var values = move.values();
    var account = move.entry().account();
    var role =
        move.declareMain("aws_iam_role")
            .set("name", move.id())
            .set("arn", account.arn("iam", "", "role/" + move.id()))
            .set("region", account.defaultRegion())
            .number("max_session_duration", values.get("max_session_duration"));
    trust().ifPresent(it -> role.set("assume_role_policy", it, values.get("assume_role")));
    var inline = values.get("inline_policy");
    new Policy(inline)
        .text()
        .ifPresent(
            it ->
                role.set(
                    "inline_policy", List.of(Map.of("name", move.id(), "policy", it)), inline));
    ownPolicy(values.get("role_policy"));
    for (var policy : values.get("policies").items()) {
      var name = policy.requiredText();
      attach(move.id() + "-" + name, account.managedPolicyArn(name), policy);
    }
    move.entry().own().get("lifecycle").ignore();
    var identity = move.plan("Identity", move.id(), role);
    move.secret().writer(identity, IdentityKind.KEYS).write("role_arn", "{{ role-arn }}");
  }

  /** Empty if a part of it is not known, since a trust without its condition is a wider one. */
  private Optional<String> trust() {
    var values = move.values();
    var action =
        values.get("assume_action").text().filter(it -> !it.isEmpty()).orElse("AssumeRole");
    var principal = new Policy(values.get("assume_role").required()).text().map(Json::read);
    var written = values.get("assume_condition");
    var condition = new Policy(written).text().map(Json::read);
    if (principal.isEmpty() || (condition.isEmpty() && written.json().isPresent())) {
      return Optional.empty();
    }
    var statement =
        JsonNodeFactory.instance.objectNode().put("Effect", "Allow").put("Action", "sts:" + action);
    var principals = statement.putObject("Principal");
    principal
        .get()
        .propertyStream()
        .filter(it -> !it.getValue().isNull())
        .forEach(it -> principals.set(it.getKey(), it.getValue()));
    condition.filter(it -> !it.isEmpty()).ifPresent(it -> statement.set("Condition", it));
    return Optional.of(
        Json.write(Map.of("Version", "2012-10-17", "Statement", List.of(statement))));
  }

  private void ownPolicy(Field policy) {
    if (!policy.isPresent()) {
      return;
    }
    var account = move.entry().account();
    move.inState("aws_iam_policy", move.id());
    if (account.id().isEmpty()) {
      move.inState("aws_iam_role_policy_attachment", move.id());
    } else {
      attach(move.id(), account.arn("iam", "", "policy/" + move.id()), policy);
    }
    policy.omit(
        "stays attached as the managed policy "
            + move.id()
            + ", whose text Chandler does not manage");
  }

  private void attach(String label, String policyArn, Field origin) {
    move.declare("aws_iam_role_policy_attachment", label, origin)
        .set("role", move.id())
        .set("policy_arn", policyArn);
  }
}
