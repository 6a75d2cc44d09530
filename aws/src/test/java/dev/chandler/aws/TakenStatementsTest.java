package dev.chandler.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.core.Address;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TakenStatementsTest {
  private static final CloudAccount ACCOUNT =
      Json.convert(
          Map.of(
              "accountId",
              "111122223333",
              "principal",
              "arn:aws:iam::111122223333:role/chandler",
              "region",
              "eu-west-1",
              "tags",
              Map.of()),
          CloudAccount.class);
  private static final String BUCKET = "arn:aws:s3:::b";
  private static final Statement READING =
      Statement.allow(List.of("s3:GetObject"), List.of(BUCKET, BUCKET + "/*"))
          .to("AWS", List.of("arn:aws:iam::999988887777:root"));
  private static final String SAME =
      "{'Sid': 'Auditor', 'Effect': 'Allow', 'Principal': {'AWS': '999988887777'}, 'Action': 's3:getobject', 'Resource': 'arn:aws:s3:::b/*'}";
  private static final String WIDER = SAME.replace("s3:getobject", "s3:Get*");
  private static final Statement OTHER =
      Statement.placeholder("s3:GetBucketLocation", BUCKET, ACCOUNT);

  private final Map<String, String> saved = new HashMap<>();
  private JsonNode observed;

  @Test
  void aStatementThatIsThereIsNotWrittenAgain() {
    assertThat(written(policy(SAME), false, READING)).isEqualTo(policy(SAME));
  }

  @Test
  void aStatementThatLeavesTheSpecLeavesThePolicy() {
    written(policy(SAME), false, READING);

    assertThat(written(policy(SAME), true, OTHER)).doesNotContain("999988887777");
  }

  @Test
  void aStatementThatLeftTheSpecBeforeTheAdoptionStays() {
    written(policy(SAME), false, READING);

    assertThat(written(policy(SAME), false, OTHER)).contains("Auditor");
    assertThat(written(policy(SAME), true, OTHER)).contains("Auditor");
  }

  @Test
  void aConditionThatTheSpecAddsLaterReplacesTheStatement() {
    written(policy(SAME), false, READING);

    assertThat(
            written(
                policy(SAME),
                true,
                READING.and("StringEquals", "aws:SourceAccount", List.of("111122223333"))))
        .contains("aws:SourceAccount")
        .doesNotContain("Auditor");
  }

  @Test
  void aWiderStatementSparesTheWriteAndIsNeverRemoved() {
    assertThat(written(policy(WIDER), false, READING)).isEqualTo(policy(WIDER));
    assertThat(written(policy(WIDER), true, OTHER)).contains("s3:Get*");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'Allow'        | 'Deny'
          999988887777   | 999988887778
          b/*            | b/out/*
          b/*            | b
          s3:getobject   | s3:GetObjectAcl
          'Action'       | 'NotAction'
          'Principal'    | 'NotPrincipal'
          'Sid': 'Auditor' | 'Condition': {'Bool': {'aws:SecureTransport': 'true'}}
          """)
  void aStatementThatSaysLessOrSomethingElseGetsChandlersBesideIt(String text, String instead) {
    var found = policy(SAME.replace(text, instead));

    assertThat(PolicyDocument.of(written(found, false, READING)).statements()).hasSize(2);
  }

  @Test
  void aServiceThatIsLimitedToOneSourceDoesNotStandForAnother() {
    var found =
        policy(
            "{'Effect': 'Allow', 'Principal': {'Service': 'sns.amazonaws.com'}, 'Action': 'sqs:SendMessage', 'Resource': 'q',"
                + " 'Condition': {'ArnLike': {'AWS:SourceArn': 'first'}}}");
    Function<List<String>, Statement> from =
        it ->
            Statement.allow(List.of("sqs:SendMessage"), List.of("q"))
                .toServices(List.of("sns.amazonaws.com"), "111122223333", it);

    assertThat(written(found, false, from.apply(List.of("first")))).isEqualTo(found);
    assertThat(written(found, true, from.apply(List.of("first", "second"))))
        .contains("ArnLike", "second");
    assertThat(written(found, true, from.apply(List.of("second")))).doesNotContain("first");
  }

  private static String policy(String statement) {
    return ("{'Id': 'old', 'Version': '2012-10-17', 'Statement': [" + statement + "]}")
        .replace('\'', '"');
  }

  /** The policy that an adopted bucket gets, if it still has the one that it was adopted with. */
  private String written(String found, boolean isApplied, Statement wanted) {
    if (!isApplied) {
      observed =
          TakenStatements.observe(
              JsonNodeFactory.instance.objectNode(), wanted, Map.of(TakenStatements.MAIN, found));
    }
    var context =
        new BlueprintContext(
            new Address("i", "111122223333", "shop", "Bucket", "b"),
            1,
            Map.of(),
            Map.copyOf(saved),
            Outputs.NONE,
            Password.UNCHOSEN,
            null,
            observed,
            "",
            List.of());
    var resource =
        new Resource(
            "aws_s3_bucket_policy",
            "this",
            Block.of("policy", KeptStatements.marked(Statement.document(List.of(wanted)), true)));
    return (String)
        TakenStatements.of(TakenStatements.MAIN, List.of(wanted), ACCOUNT, context, saved)
            .refit(resource, JsonNodeFactory.instance.objectNode().put("policy", found))
            .arguments()
            .values()
            .get("policy");
  }
}
