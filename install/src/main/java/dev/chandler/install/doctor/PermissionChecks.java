package dev.chandler.install.doctor;

import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Permission;
import dev.chandler.aws.permissions.AccountInspector;
import dev.chandler.aws.permissions.AccountInspector.Decision;
import dev.chandler.aws.permissions.AccountPermissions;
import dev.chandler.aws.permissions.PermissionScope;
import dev.chandler.aws.permissions.ReadResult;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Asks IAM's simulator whether Chandler has each permission that it needs, and none that would let
 * it bypass its boundary.
 */
record PermissionChecks(
    String subject, PermissionScope scope, AccountInspector inspector, List<String> kinds) {
  List<Finding> findings(Optional<String> principal) {
    var boundary = new Check("boundary", subject);
    if (principal.isEmpty()) {
      return Stream.of(new Check("permissions", subject), boundary)
          .map(
              it ->
                  it.notChecked(
                      "it has no roleArn, and who the operator is in AWS is not known",
                      "Run this as someone who may read Chandler's Secrets."))
          .toList();
    }
    var findings = new ArrayList<>(permissions(principal.get()));
    findings.add(boundary(boundary, principal.get()));
    return findings;
  }

  private List<Finding> permissions(String principal) {
    var check = new Check("permissions", subject);
    var usersOf = usersOfEachRight();
    var findings = new ArrayList<Finding>();
    for (var each : usersOf.entrySet()) {
      switch (simulate(principal, scope.example(each.getKey()))) {
        case ReadResult.Found<Map<String, Decision>>(var decisions) ->
            findings.addAll(lacks(check, each.getKey(), each.getValue(), decisions));
        case ReadResult.Absent<Map<String, Decision>> _ -> {
          return List.of(check.notChecked(principal + " does not exist", "Make it first."));
        }
        case ReadResult.Unknown<Map<String, Decision>> unknown -> {
          findings.add(check.unanswered(unknown));
          return findings;
        }
      }
    }
    var users = usersOf.values().stream().flatMap(List::stream).distinct().toList();
    return findings.isEmpty()
        ? List.of(check.passed(principal + " has the permissions for " + String.join(", ", users)))
        : findings;
  }

  /**
   * Maps each permission to the kinds that need it, so that a shared permission is simulated only
   * once.
   */
  private Map<Permission, List<String>> usersOfEachRight() {
    var usersOf = new LinkedHashMap<Permission, List<String>>();
    for (var need : AccountPermissions.of(AllKinds.OFFLINE, scope.spec())) {
      var users =
          need instanceof AccountPermissions.State
              ? List.of(need.policy())
              : AllKinds.OFFLINE.stream()
                  .filter(it -> AccountPermissions.requiredBy(it).contains(need) && isWanted(it))
                  .map(KindType::name)
                  .toList();
      if (!users.isEmpty()) {
        need.permissions(scope.spec())
            .forEach(it -> usersOf.computeIfAbsent(it, _ -> new ArrayList<>()).addAll(users));
      }
    }
    return usersOf;
  }

  private boolean isWanted(KindType<?, ?> kind) {
    var networked = scope.spec().network() != null || !scope.spec().networks().isEmpty();
    return kinds.isEmpty()
        ? networked
            || AccountPermissions.requiredBy(kind).stream().noneMatch(IamRequirement::isInANetwork)
        : kinds.contains(kind.name());
  }

  private List<Finding> lacks(
      Check check, Permission right, List<String> users, Map<String, Decision> decisions) {
    var findings = new ArrayList<Finding>();
    for (var decision : Decision.values()) {
      var actions =
          decisions.keySet().stream().filter(it -> decisions.get(it) == decision).toList();
      if (decision == Decision.ALLOWED || actions.isEmpty()) {
        continue;
      }
      var lacking = scope.granted(right.only(actions));
      var said =
          "may not %s on %s (for %s)"
              .formatted(String.join(", ", actions), lacking.resource(), String.join(", ", users));
      if (decision == Decision.BARRED_BY_ORGANIZATION) {
        // The simulator cannot judge a service control policy that has a condition.
        findings.add(
            check.notChecked("IAM's simulator says that it " + said, fix(decision, lacking)));
        continue;
      }
      var deliberate =
          decision != Decision.NOT_ALLOWED && actions.stream().allMatch(this::isDestructive);
      findings.add(
          deliberate
              ? check.warning(
                  said + ", so deletionPolicy: Delete will stall", fix(decision, lacking))
              : check.failed(said, fix(decision, lacking)));
    }
    return findings;
  }

  private boolean isDestructive(String action) {
    return AccountPermissions.of(AllKinds.OFFLINE, scope.spec()).stream()
        .anyMatch(it -> it.destructive().contains(action));
  }

  private static String fix(Decision decision, Permission lacking) {
    var statement = Json.write(lacking.allowed());
    return switch (decision) {
      case ALLOWED, NOT_ALLOWED -> "Add to its policy: " + statement;
      case DENIED -> "Remove the Deny of this from its policies, or from its own boundary.";
      case OUTSIDE_BOUNDARY ->
          "Add to its own permissions boundary, and to its policy: " + statement;
      case BARRED_BY_ORGANIZATION ->
          "See that the organization's service control policies allow this. The simulator misjudges those with conditions, such as on the region.";
    };
  }

  private Finding boundary(Check check, String principal) {
    var arn = scope.spec().permissionsBoundary();
    if (arn == null) {
      return check.warning(
          "it has none, so nothing in IAM limits the roles that Chandler makes",
          "Set spec.permissionsBoundary. chandler account bootstrap prints one.");
    }
    return check.inAws(
        inspector.policy(arn),
        _ -> waysRound(check, principal, arn),
        () ->
            check.failed(
                arn + " does not exist, so no role can be made",
                "Fix spec.permissionsBoundary, or make the policy: chandler account bootstrap prints one."));
  }

  private Finding waysRound(Check check, String principal, String boundary) {
    var ways = new LinkedHashMap<String, Permission>();
    var roles = ":{account}:role/{name}";
    ways.put("make a role without it", scope.example(Permission.of("iam", "CreateRole", roles)));
    ways.put(
        "take it off a role",
        scope.example(Permission.of("iam", "DeleteRolePermissionsBoundary", roles)));
    ways.put(
        "replace it on a role",
        scope.example(Permission.of("iam", "PutRolePermissionsBoundary", roles)));
    ways.put(
        "edit it",
        Permission.of("iam", "CreatePolicyVersion SetDefaultPolicyVersion", "*").on(boundary));
    ways.put(
        "edit its own permissions",
        Permission.of(
                "iam",
                principal.contains(":user/")
                    ? "AttachUserPolicy PutUserPolicy"
                    : "AttachRolePolicy PutRolePolicy",
                "*")
            .on(principal));
    var open = new ArrayList<String>();
    for (var way : ways.entrySet()) {
      switch (simulate(principal, way.getValue())) {
        case ReadResult.Found<Map<String, Decision>>(var decisions) -> {
          if (decisions.containsValue(Decision.ALLOWED)) {
            open.add(way.getKey());
          }
        }
        case ReadResult.Absent<Map<String, Decision>> _ -> {
          return check.notChecked(principal + " does not exist", "Make it first.");
        }
        case ReadResult.Unknown<Map<String, Decision>> unknown -> {
          return check.unanswered(unknown);
        }
      }
    }
    return open.isEmpty()
        ? check.passed(boundary + " exists, and Chandler may neither edit it nor leave it off")
        : check.warning(
            boundary + " does not bind Chandler, which may " + String.join(", ", open),
            "Narrow its IAM permissions to those that chandler account bootstrap prints.");
  }

  private ReadResult<Map<String, Decision>> simulate(String principal, Permission right) {
    return inspector.simulate(principal, right, scope.spec().region());
  }
}
