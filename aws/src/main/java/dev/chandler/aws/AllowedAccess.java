package dev.chandler.aws;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.PolicyStatement;
import dev.chandler.api.Wildcards;
import dev.chandler.core.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The roles, policies and statements that an Account allows one namespace's Identities, beyond
 * {@code access}.
 *
 * @param roles patterns of ARNs
 * @param policies patterns of ARNs
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record AllowedAccess(
    List<String> roles, List<String> policies, List<Permit> statements, List<String> principals) {
  public static final AllowedAccess ANYTHING =
      new AllowedAccess(
          List.of("*"),
          List.of("*"),
          List.of(new Permit(List.of("*"), List.of("*"))),
          List.of("*", Principal.PUBLIC));

  public AllowedAccess {
    roles = requireNonNullElse(roles, List.of());
    policies = requireNonNullElse(policies, List.of());
    statements = requireNonNullElse(statements, List.of());
    principals = requireNonNullElse(principals, List.of());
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
            .toList(),
        account.allowedPrincipals().stream()
            .filter(it -> selected.test(it.namespaces()))
            .map(AccountSpec.AllowedPrincipal::principal)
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

  /**
   * The first principal that a statement allows and the Account does not. Another AWS account for
   * which a service is to act counts as a principal.
   */
  public Optional<String> excess(PolicyStatement statement, String ownAccount) {
    var actedFor =
        OutsideStatements.sourceAccounts(statement.conditions()).stream()
            .filter(it -> !it.equals(ownAccount));
    return Stream.concat(statement.principals().stream(), actedFor)
        .filter(_ -> statement.effect() == IdentitySpec.Effect.Allow)
        .filter(it -> Principal.parse(it).filter(found -> found.isAmong(principals)).isEmpty())
        .map(it -> it.equals("*") ? "the principal " + Principal.PUBLIC + ", which * needs" : it)
        .findFirst();
  }

  /** The statements of a Bucket, a Queue or a Topic that the Account does not allow. */
  public List<Problem> refusals(List<PolicyStatement> written, String ownAccount) {
    return refusals("spec.statements", written, ownAccount);
  }

  private List<Problem> refusals(String list, List<PolicyStatement> written, String ownAccount) {
    var found = new ArrayList<Problem>();
    SpecRules.each(
        list,
        written,
        (field, statement) ->
            excess(statement, ownAccount)
                .ifPresent(it -> found.add(refusal(field, "allowedPrincipals", it))));
    return found;
  }

  /** An entry of an Identity's {@code trust}, as a statement of its trust policy. */
  public static PolicyStatement asStatement(IdentitySpec.Trust trust) {
    var actions =
        switch (Principal.of(trust.principal()).type()) {
          case OIDC_PROVIDER -> List.of("sts:AssumeRoleWithWebIdentity");
          case SAML_PROVIDER -> List.of("sts:AssumeRoleWithSAML");
          case SERVICE -> List.of("sts:AssumeRole");
          default -> Statement.ASSUME_WITH_TAGS;
        };
    return new PolicyStatement(
        IdentitySpec.Effect.Allow, List.of(trust.principal()), actions, null, trust.conditions());
  }

  /** Everything that a spec asks for and that the Account does not allow. */
  public List<Problem> refusals(IdentitySpec spec, String ownAccount) {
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
    found.addAll(
        refusals(
            "spec.trust", Lists.transform(spec.trust(), AllowedAccess::asStatement), ownAccount));
    return found;
  }

  private static Problem refusal(String field, String list, String what) {
    return new Problem(
        field, "the Account's spec." + list + " does not grant this namespace " + what);
  }
}
