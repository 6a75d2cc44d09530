package dev.chandler.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.PolicyStatement;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutsideStatementsTest {
  private static final String OWN = "111111111111";
  private static final String CHANDLER = "arn:aws:iam::" + OWN + ":role/chandler";
  private static final OutsideStatements OUTSIDE =
      new OutsideStatements(
          Json.convert(
              Map.of("accountId", OWN, "principal", CHANDLER, "region", "eu-west-1"),
              CloudAccount.class));

  private static PolicyStatement statement(
      IdentitySpec.Effect effect, String principal, IdentitySpec.Condition... conditions) {
    return new PolicyStatement(
        effect, List.of(principal), List.of("s3:GetObject"), null, List.of(conditions));
  }

  private static Map<String, Map<String, Object>> conditionOf(PolicyStatement written) {
    return Iterables.getOnlyElement(OUTSIDE.of(written, List.of("arn"))).condition();
  }

  @ParameterizedTest
  @CsvSource({
    "222222222222, arn:aws:iam::222222222222:role/ci, true",
    "222222222222, arn:aws:iam::222222222222:root, true",
    "222222222222, 333333333333, false",
    "222222222222, arn:aws:iam::222222222222:oidc-provider/token.example, false",
    "arn:aws:iam::222222222222:role/ci-*, arn:aws:iam::222222222222:role/ci-a, true",
    "arn:aws:iam::222222222222:role/ci-*, 222222222222, false",
    "*, events.amazonaws.com, true",
    "*, *, false",
    "public, *, true",
    "public, 222222222222, false"
  })
  void anAccountAllowsOnlyWhatItLists(String listed, String principal, boolean isAllowed) {
    var allowance = new AllowedAccess(null, null, null, List.of(listed));

    assertThat(allowance.excess(statement(null, principal), OWN).isEmpty()).isEqualTo(isAllowed);
    assertThat(allowance.excess(statement(IdentitySpec.Effect.Deny, principal), OWN)).isEmpty();
  }

  @Test
  void aServiceActsOnlyForThisAccountOrOneThatIsAllowed() {
    var service = "events.amazonaws.com";
    var anyone =
        new IdentitySpec.Condition(
            "StringEqualsIfExists", "AWS:sourceaccount", List.of("222222222222"));
    var other =
        new IdentitySpec.Condition("StringEquals", "aws:SourceAccount", List.of("222222222222"));

    assertThat(conditionOf(statement(null, service, anyone)))
        .isEqualTo(Map.of("StringEqualsIfExists", Map.of("aws:SourceAccount", List.of(OWN))));
    assertThat(
            new AllowedAccess(null, null, null, List.of(service))
                .excess(statement(null, service, other), OWN))
        .contains("222222222222");
  }

  @Test
  void aConditionCannotWidenAnOrganization() {
    var wider =
        new IdentitySpec.Condition("StringEquals", "aws:PrincipalOrgID", List.of("o-theirs00000"));

    assertThat(conditionOf(statement(null, "o-ours0000000", wider)))
        .isEqualTo(Map.of("StringEquals", Map.of("aws:PrincipalOrgID", List.of("o-ours0000000"))));
  }

  @Test
  void aDenyNeverLocksChandlerOut() {
    var exempt = new IdentitySpec.Condition("ArnNotEquals", "aws:PrincipalArn", List.of("admin"));

    assertThat(conditionOf(statement(IdentitySpec.Effect.Deny, "*", exempt)))
        .isEqualTo(Map.of("ArnNotEquals", Map.of("aws:PrincipalArn", List.of("admin", CHANDLER))));
  }
}
