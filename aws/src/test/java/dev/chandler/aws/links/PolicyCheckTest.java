package dev.chandler.aws.links;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Statement;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyCheckTest {
  private static final Statement DELIVERY =
      Statement.allow(List.of("kms:Decrypt", "kms:GenerateDataKey"), List.of("*"))
          .to("Service", List.of("sns.amazonaws.com"))
          .and("StringEquals", "aws:SourceAccount", List.of("111111111111"))
          .and("ArnEquals", "aws:SourceArn", List.of("arn:aws:sns:r:1:a", "arn:aws:sns:r:1:b"));
  private static final String SNS = "'Principal': {'Service': 'sns.amazonaws.com'}";
  private static final String ALLOW = "{'Effect': 'Allow', " + SNS + ", 'Action': 'kms:*'}";

  private static PolicyCheck.Verdict verdict(String statements, Statement wanted) {
    return PolicyCheck.of(
        PolicyDocument.of("{\"Statement\": [" + statements.replace('\'', '"') + "]}"), wanted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          YES   | 'Action': ['KMS:decrypt', 'kms:GenerateDataKey*']
          NO    | 'Action': 'kms:Decrypt'
          NO    | 'NotAction': 'kms:Decrypt'
          YES   | 'Action': '*', 'Condition': {'ArnLike': {'AWS:SourceArn': 'arn:aws:sns:*'}}
          NO    | 'Action': '*', 'Condition': {'ArnEquals': {'aws:SourceArn': 'arn:aws:sns:r:1:a'}}
          NO    | 'Action': '*', 'Condition': {'StringEquals': {'aws:SourceAccount': '2'}}
          NO    | 'Action': '*', 'Condition': {'StringEquals': {'aws:PrincipalOrgID': 'o-1'}}
          MAYBE | 'Action': '*', 'Condition': {'StringEquals': {'aws:SourceOrgID': 'o-1'}}
          MAYBE | 'Action': '*', 'Condition': {'DateLessThan': {'aws:CurrentTime': '2030'}}
          """)
  void anAllowMustCoverEveryCall(PolicyCheck.Verdict expected, String fields) {
    assertThat(verdict("{'Effect': 'Allow', " + SNS + ", " + fields + "}", DELIVERY))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          NO    | {}
          NO    | {'StringNotEquals': {'aws:SourceVpce': 'vpce-1'}}
          NO    | {'ArnNotEquals': {'aws:PrincipalArn': 'arn:aws:iam::1:role/chandler'}}
          YES   | {'Bool': {'aws:SecureTransport': 'false', 'aws:PrincipalIsAWSService': 'false'}}
          MAYBE | {'Bool': {'aws:SecureTransport': 'false'}}
          """)
  void aDenyWins(PolicyCheck.Verdict expected, String condition) {
    var deny =
        "{'Effect': 'Deny', 'Principal': '*', 'Action': '*', 'Condition': " + condition + "}";
    assertThat(verdict(ALLOW + ", " + deny, DELIVERY)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "YES, 222222222222",
    "YES, arn:aws:iam::222222222222:root",
    "YES, arn:aws:iam::222222222222:role/app",
    "NO, arn:aws:iam::222222222222:role/other",
    "NO, arn:aws:iam::111111111111:root"
  })
  void aRoleIsAllowedByNameOrByItsAccount(PolicyCheck.Verdict expected, String principal) {
    var role =
        Statement.allow(List.of("kms:Decrypt"), List.of("*"))
            .to("AWS", List.of("arn:aws:iam::222222222222:root"))
            .and(
                "ArnEquals",
                Statement.PRINCIPAL_ARN,
                List.of("arn:aws:iam::222222222222:role/app"));
    var allow = "{'Effect': 'Allow', 'Principal': {'AWS': '" + principal + "'}, 'Action': 'kms:*'}";

    assertThat(verdict(allow, role)).isEqualTo(expected);
    assertThat(verdict(allow, DELIVERY)).isEqualTo(PolicyCheck.Verdict.NO);
  }
}
