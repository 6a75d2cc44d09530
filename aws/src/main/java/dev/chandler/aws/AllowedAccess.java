package dev.chandler.aws;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.Wildcards;
import dev.chandler.core.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The roles, policies and statements that an Account allows one namespace's Identities, beyond
 * {@code access}.
 *
 * @param roles patterns of ARNs
 * @param policies patterns of ARNs
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record AllowedAccess(List<String> roles, List<String> policies, List<Permit> statements) {
  public static final AllowedAccess ANYTHING =
      new AllowedAccess(
          List.of("*"), List.of("*"), List.of(new Permit(List.of("*"), List.of("*"))));

  public AllowedAccess {
    roles = requireNonNullElse(roles, List.of());
    policies = requireNonNullElse(policies, List.of());
    statements = requireNonNullElse(statements, List.of());
  }

  /** Allows any of these actions on any of these resources. */
  public record Permit(List<String> actions, List<String> resources) {
    /** IAM ignores the case of actions, and not of resources. */
    boolean covers(String action, String resource) {
      return Wildcards.anyCovers(
              Lists.transform(actions, Ascii::toLowerCase), Ascii.toLowerCase(action))
          && Wildcards.anyCovers(resources, resource);
    }
  }

  public static AllowedAccess of(AccountSpec account, Predicate<NamespaceSelector> selected) {
    return new AllowedAccess(
        account.allowedRoles().stream()
            .filter(it -> selected.test(it.namespaces()))
            .map(AccountSpec.AllowedArn::arn)
            .toList(),
        account.allowedPolicies().stream()
            .filter(it -> selected.test(it.namespaces()))
            .map(AccountSpec.AllowedArn::arn)
            .toList(),
        account.allowedStatements().stream()
            .filter(it -> selected.test(it.namespaces()))
            .map(it -> new Permit(it.actions(), it.resources()))
            .toList());
  }

  public boolean coversRole(String arn) {
    return Wildcards.anyCovers(roles, arn);
  }

  public boolean coversPolicy(String arn) {
    return Wildcards.anyCovers(policies, arn);
  }

  /**
   * The first action and resource that a statement asks for and that the Account does not allow. A
   * Deny statement is always allowed.
   */
  public Optional<String> excess(IdentitySpec.InlineStatement statement) {
    return Lists.cartesianProduct(statement.actions(), statement.resources()).stream()
        .filter(_ -> statement.effect() == IdentitySpec.Effect.Allow)
        .filter(
            pair -> statements.stream().noneMatch(it -> it.covers(pair.getFirst(), pair.getLast())))
        .map(pair -> pair.getFirst() + " on " + pair.getLast())
        .findFirst();
  }

  /** Everything that a spec asks for and that the Account does not allow. */
  public List<Problem> refusals(IdentitySpec spec) {
    var found = new ArrayList<Problem>();
    if (spec.roleArn() != null && !coversRole(spec.roleArn())) {
      found.add(refusal("spec.roleArn", "allowedRoles", spec.roleArn()));
    }
    spec.policies().stream()
        .filter(it -> !coversPolicy(it))
        .forEach(it -> found.add(refusal("spec.policies", "allowedPolicies", it)));
    for (int i = 0; i < spec.statements().size(); i++) {
      var field = Problem.item("spec.statements", i);
      excess(spec.statements().get(i))
          .ifPresent(it -> found.add(refusal(field, "allowedStatements", it)));
    }
    return found;
  }

  private static Problem refusal(String field, String list, String what) {
    return new Problem(
        field, "the Account's spec." + list + " does not grant this namespace " + what);
  }
}
