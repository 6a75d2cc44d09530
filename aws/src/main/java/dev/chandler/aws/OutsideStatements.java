package dev.chandler.aws;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.chandler.api.IdentitySpec.Condition;
import dev.chandler.api.IdentitySpec.Effect;
import dev.chandler.api.PolicyStatement;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a spec says about principals outside the cluster into policy statements. */
public record OutsideStatements(CloudAccount account) {
  static final String SOURCE_ACCOUNT = "aws:SourceAccount";

  /**
   * One statement for each sort of principal, since the sorts need different conditions.
   *
   * @param resources null for a trust policy
   */
  public List<Statement> of(PolicyStatement written, @Nullable List<String> resources) {
    var sorts =
        Multimaps.index(
            Lists.transform(written.principals(), Principal::of),
            it -> it.type() == Principal.Type.ACCOUNT ? Principal.Type.ROLE_OR_USER : it.type());
    var base =
        new Statement(written.effect().name(), null, written.actions(), resources, null)
            .when(written.conditions());
    // A Deny that applied to Chandler could only be lifted by the account's root user.
    var guarded =
        written.effect() == Effect.Deny
            ? base.and("ArnNotEquals", Statement.PRINCIPAL_ARN, List.of(account.principal()))
            : base;
    return sorts.keySet().stream()
        .map(sort -> about(sort, Lists.transform(sorts.get(sort), this::nameOf), guarded, written))
        .toList();
  }

  /** The statements of a role's trust policy. */
  public List<Statement> trusting(PolicyStatement trust) {
    return withTaggingApart(trust).flatMap(it -> of(it, null).stream()).toList();
  }

  /**
   * IAM has no external id for {@code sts:TagSession}, so a condition on one would refuse every
   * caller that has session tags. That action alone lets nobody assume the role.
   */
  private static Stream<PolicyStatement> withTaggingApart(PolicyStatement trust) {
    var ofTagging =
        trust.conditions().stream()
            .filter(it -> !it.key().equalsIgnoreCase("sts:ExternalId"))
            .toList();
    if (ofTagging.equals(trust.conditions())
        || !trust.actions().equals(Statement.ASSUME_WITH_TAGS)) {
      return Stream.of(trust);
    }
    return Stream.of(
        new PolicyStatement(
            trust.effect(),
            trust.principals(),
            List.of("sts:AssumeRole"),
            null,
            trust.conditions()),
        new PolicyStatement(
            trust.effect(), trust.principals(), List.of("sts:TagSession"), null, ofTagging));
  }

  private Statement about(
      Principal.Type sort, List<String> names, Statement base, PolicyStatement written) {
    return switch (sort) {
      case EVERYONE -> base.to("AWS", List.of("*"));
      case ACCOUNT, ROLE_OR_USER -> base.to("AWS", names);
      case ORGANIZATION ->
          base.to("AWS", List.of("*")).onlyAmong("StringEquals", "aws:PrincipalOrgID", names);
      case OIDC_PROVIDER, SAML_PROVIDER -> base.to("Federated", names);
      // A service acts for every AWS customer, so it is limited to acting for this account.
      case SERVICE ->
          written.effect() == Effect.Deny || !sourceAccounts(written.conditions()).isEmpty()
              ? base.to("Service", names)
              : base.to("Service", names)
                  .onlyAmong("StringEqualsIfExists", SOURCE_ACCOUNT, List.of(account.accountId()));
    };
  }

  private String nameOf(Principal principal) {
    return principal.type() == Principal.Type.ACCOUNT
        ? Principal.rootOf(account.partition(), principal.accountId().orElseThrow())
        : principal.name();
  }

  /** The accounts for which these conditions let a service act. Empty if they do not say. */
  static List<String> sourceAccounts(List<Condition> conditions) {
    return conditions.stream()
        .filter(it -> it.test().equals("StringEquals") && it.key().equalsIgnoreCase(SOURCE_ACCOUNT))
        .flatMap(it -> it.values().stream())
        .toList();
  }
}
