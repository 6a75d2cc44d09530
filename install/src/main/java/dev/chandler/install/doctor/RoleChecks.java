package dev.chandler.install.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Wildcards;
import dev.chandler.aws.Oidc;
import dev.chandler.aws.permissions.AccountInspector;
import dev.chandler.aws.permissions.PermissionScope;
import dev.chandler.install.BaseManifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks the chain of trust from the operator's pod to an Account's role. IAM cannot simulate a
 * trust policy, so this reads which principals each policy names. The Account's status says whether
 * the whole chain worked.
 */
record RoleChecks(String subject, PermissionScope scope, AccountInspector inspector) {
  List<Finding> findings(Optional<String> operatorRole, Optional<String> issuer) {
    var findings = new ArrayList<Finding>();
    var arn = scope.spec().roleArn();
    if (arn != null) {
      findings.add(accountRole(arn, operatorRole));
    }
    operatorRole
        .filter(it -> AccountChecks.accountOf(it).equals(scope.accountId()))
        .ifPresent(it -> findings.add(operatorRole(it, issuer)));
    return findings;
  }

  private Finding accountRole(String arn, Optional<String> operatorRole) {
    var check = new Check("role", subject);
    return check.inAws(
        inspector.role(arn),
        role -> {
          if (!role.arn().equals(arn)) {
            return check.failed("the role's ARN is " + role.arn(), "Set spec.roleArn to that.");
          }
          if (operatorRole.isEmpty()) {
            return check.passed(arn + " exists");
          }
          return names(role.trust(), operatorRole.get())
              ? check.passed(arn + " exists, and its trust names the operator")
              : check.failed(
                  arn + " does not trust " + operatorRole.get(),
                  "Allow that principal sts:AssumeRole in its trust policy.");
        },
        () ->
            check.failed(
                arn + " does not exist",
                "Fix spec.roleArn, or make the role: chandler account bootstrap prints one."));
  }

  private Finding operatorRole(String arn, Optional<String> issuer) {
    var check = new Check("role", "ServiceAccount chandler");
    if (issuer.filter(it -> it.startsWith("https://")).isEmpty()) {
      return check.notChecked(
          "the cluster does not tell you its issuer",
          "Run this as someone who may get /.well-known/openid-configuration.");
    }
    var provider = scope.providerArn(issuer.get());
    var key = Oidc.hostOf(issuer.get()) + ":sub";
    return check.inAws(
        inspector.role(arn),
        role ->
            admits(role.trust(), provider, key)
                ? check.passed(arn + " trusts it")
                : check.failed(
                    arn + " does not trust it",
                    "In the role's trust policy, allow %s sts:AssumeRoleWithWebIdentity where %s is %s."
                        .formatted(provider, key, BaseManifests.USER)),
        () ->
            check.failed(
                arn + " does not exist",
                "Make it, or install again with the right --role-arn. chandler account bootstrap prints one."));
  }

  private static boolean names(JsonNode trust, String role) {
    var account = AccountChecks.accountOf(role);
    var names = List.of("*", role, account, role.replaceFirst(":role/.*", ":root"));
    return allowing(trust, "sts:AssumeRole")
        .map(it -> it.path("Principal"))
        .flatMap(it -> texts(it.isObject() ? it.path("AWS") : it))
        .anyMatch(names::contains);
  }

  private static boolean admits(JsonNode trust, String provider, String subjectKey) {
    return allowing(trust, "sts:AssumeRoleWithWebIdentity")
        .filter(it -> texts(it.at("/Principal/Federated")).anyMatch(provider::equals))
        .anyMatch(
            it ->
                it.path("Condition")
                    .propertyStream()
                    .filter(test -> test.getValue().has(subjectKey))
                    .allMatch(
                        test ->
                            test.getKey().contains("Not")
                                != texts(test.getValue().path(subjectKey))
                                    .anyMatch(
                                        value ->
                                            test.getKey().contains("Like")
                                                ? Wildcards.covers(value, BaseManifests.USER)
                                                : value.equals(BaseManifests.USER))));
  }

  private static Stream<JsonNode> allowing(JsonNode trust, String action) {
    return each(trust.path("Statement"))
        .filter(it -> it.path("Effect").asText().equals("Allow"))
        .filter(it -> texts(it.path("Action")).anyMatch(one -> Wildcards.covers(one, action)));
  }

  private static Stream<String> texts(JsonNode oneOrMany) {
    return each(oneOrMany).map(JsonNode::asText);
  }

  private static Stream<JsonNode> each(JsonNode oneOrMany) {
    return oneOrMany.isArray() ? oneOrMany.valueStream() : Stream.of(oneOrMany);
  }
}
