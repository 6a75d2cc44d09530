package dev.chandler.cli.importers;

import static dev.chandler.cli.importers.StateText.IAM;
import static dev.chandler.cli.importers.StateText.SQS;
import static dev.chandler.cli.importers.StateText.json;
import static dev.chandler.cli.importers.StateText.policy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Json;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerraformImportTest {
  private static final String PASSWORD = "legacy-Passw0rd";
  private static final String SENDING =
      "{'Effect': 'Allow', 'Action': ['sqs:SendMessage', 'sqs:GetQueueUrl', 'sqs:GetQueueAttributes'], 'Resource': '"
          + SQS
          + "work'}";

  private final StateText state = new StateText();
  @TempDir Path folder;

  @Test
  void aBucketOfProviderVersion3HasItsSettingsInline() throws IOException {
    state.bucket(
        "aws_s3_bucket.files",
        "files",
        """
        , 'tags': {'team': 'shop'}, 'versioning': [{'enabled': true}], 'force_destroy': true,
        'lifecycle_rule': [{'enabled': true, 'prefix': 'tmp/', 'tags': null, 'abort_incomplete_multipart_upload_days': 0,
          'expiration': [{'date': '', 'days': 7, 'expired_object_delete_marker': false}],
          'noncurrent_version_transition': [{'days': 30, 'storage_class': 'GLACIER'}]}],
        'cors_rule': [{'allowed_origins': ['*'], 'allowed_methods': ['GET'], 'max_age_seconds': 0}]
        """);

    assertThat(Json.read(run().spec("bucket/files").toString()))
        .isEqualTo(
            json(
                """
                {'account': 'default', 'region': 'eu-west-1', 'name': 'files', 'adopt': true, 'deletionPolicy': 'Retain',
                 'versioning': true, 'tags': {'team': 'shop'}, 'cors': [{'origins': ['*'], 'methods': ['GET']}],
                 'lifecycle': [{'prefix': 'tmp/', 'expireAfterDays': 7, 'oldVersionTransitions': [{'afterDays': 30, 'storageClass': 'GLACIER'}]}]}
                """));
  }

  @Test
  void aSettingsOwnResourceWinsOverTheStaleCopyInTheBucket() throws IOException {
    state.bucket("aws_s3_bucket.files", "files", ", 'versioning': [{'enabled': false}]");
    state.add(
        "aws_s3_bucket_versioning.files",
        "'bucket': 'files', 'versioning_configuration': [{'status': 'Enabled'}]");

    assertThat(run().spec("bucket/files").path("versioning").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'status': 'Disabled', 'expiration': [{'days': 1}]                                                    | disabled
          'status': 'Enabled', 'expiration': [{'date': '2030-01-01T00:00:00Z'}]                                | a date
          'status': 'Enabled', 'noncurrent_version_expiration': [{'noncurrent_days': 1, 'newer_noncurrent_versions': '5'}] | old versions
          """)
  void aLifecycleThatASpecWouldChangeStaysWhole(String rule, String reason) throws IOException {
    state.bucket("aws_s3_bucket.files", "files", "");
    state.add(
        "aws_s3_bucket_lifecycle_configuration.files",
        "'bucket': 'files', 'rule': [{'status': 'Enabled', 'expiration': [{'days': 9}]}, {"
            + rule
            + "}]");

    var imported = run();

    assertThat(imported.spec("bucket/files").has("lifecycle")).isFalse();
    assertThat(imported.err())
        .containsPattern("not moved: .*lifecycle_configuration.files: .*" + reason);
    assertThat(imported.out()).doesNotContain("from = aws_s3_bucket_lifecycle");
  }

  @Test
  void accessIsDerivedOnlyFromAPolicyThatSaysExactlyThat() throws IOException {
    state.queue("aws_sqs_queue.work", "work", "");
    var variants =
        Map.of(
            "exact", SENDING,
            "more", SENDING.replace("'sqs:SendMessage'", "'sqs:SendMessage', 'sqs:PurgeQueue'"),
            "less", SENDING.replace("'sqs:GetQueueUrl', ", ""),
            "conditional",
                SENDING.replace(
                    "'Effect'",
                    "'Condition': {'Bool': {'aws:SecureTransport': 'true'}}, 'Effect'"));
    variants.forEach(
        (name, statement) ->
            state.role(
                name,
                "shop:web",
                ", 'inline_policy': [{'name': 'app', 'policy': " + policy(statement) + "}]"));

    var imported = run();

    assertThat(imported.spec("identity/exact").path("access"))
        .isEqualTo(json("[{'queue': 'work', 'level': 'Write'}]"));
    assertThat(imported.spec("identity/exact").has("statements")).isFalse();
    assertThat(List.of("more", "less", "conditional"))
        .map(it -> imported.spec("identity/" + it))
        .allMatch(it -> !it.has("access") && it.path("statements").size() == 1);
  }

  @Test
  void aStatementThatNoFieldCanSayIsReportedAndTheOthersMove() throws IOException {
    state.role(
        "app",
        "shop:web",
        ", 'inline_policy': [{'name': 'app', 'policy': "
            + policy(
                SENDING
                    + ", {'Sid': 'AllButIam', 'Effect': 'Allow', 'NotAction': 'iam:*', 'Resource': '*'}"
                    + ", {'Effect': 'Allow', 'Action': 's3:GetObject', 'Resource': 'arn:aws:s3:::b/${aws:username}/*'}")
            + "}]");

    var imported = run();

    assertThat(imported.spec("identity/app").path("statements")).hasSize(1);
    assertThat(imported.err())
        .contains("statement AllButIam stays in the policy app", "policy variable");
  }

  @Test
  void aRoleOfAnotherNamespaceStaysWithItsPolicies() throws IOException {
    state.queue("aws_sqs_queue.work", "work", "");
    state.role("app", "billing:web", "");
    state.add(
        "aws_iam_role_policy.app", "'role': 'app', 'name': 'app', 'policy': " + policy(SENDING));

    var imported = run();

    assertThat(imported.objects()).containsExactly("queue/work");
    assertThat(imported.err())
        .contains("is for pods in billing", "is part of aws_iam_role.app, which stays");
  }

  @Test
  void underABoundaryARoleIsUsedAsItIsAndTheMissingRightsArePrinted() throws IOException {
    state.role("live", "shop:web", "");
    state.role("bounded", "shop:jobs", ", 'permissions_boundary': '" + IAM + "policy/b'");
    state.queue("aws_sqs_queue.old", "old", "");
    state.queue("aws_sqs_queue.new", "acme-new", "");
    var account =
        Files.writeString(
            folder.resolve("account.yaml"),
            "---\n{apiVersion: chandler.dev/v1, kind: Account, metadata: {name: prod}, spec: {region: eu-west-1, namePrefix: acme, permissionsBoundary: '"
                + IAM
                + "policy/b'}}");

    var imported = run("--account-file=" + account);
    run("--account-file=" + account, "--out=" + folder.resolve("out"));

    assertThat(imported.spec("identity/live"))
        .isEqualTo(
            json(
                "{'account': 'prod', 'roleArn': '"
                    + IAM
                    + "role/live', 'serviceAccount': 'web', 'delivery': 'WebIdentity'}"));
    assertThat(imported.spec("identity/bounded").path("adopt").asBoolean()).isTrue();
    assertThat(imported.out()).contains("allowedRoles:").doesNotContain("from = aws_iam_role.live");
    assertThat(
            Json.read(Files.readString(folder.resolve("out/rights-prod.txt")))
                .findValues("Resource")
                .stream()
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asText))
        .containsOnly("arn:aws:sqs:*:111122223333:old", IAM + "role/bounded");
  }

  @Test
  void aBlockIsRemovedOnlyIfEveryInstanceMoves() throws IOException {
    state.queue("module.whole[\"a.b\"].aws_sqs_queue.q", "a", "");
    state.queue("module.whole[\"c\"].aws_sqs_queue.q", "c", "");
    state.queue("module.part.aws_sqs_queue.q", "d", "");
    state
        .add("module.part.aws_lambda_function.f", "")
        .putArray("dependencies")
        .add("module.part.aws_sqs_queue.q");
    state.queue("aws_sqs_queue.each[\"it's ${x}\"]", "e", "");
    state.queue("aws_sqs_queue.each[\"broken\"]", "f", "").put("status", "tainted");

    var report = run("--out=" + folder.resolve("out")).err();

    assertThat(
            Files.readString(folder.resolve("out/removed.tf"))
                .lines()
                .filter(it -> it.contains("from =")))
        .containsExactly("  from = module.part.aws_sqs_queue.q", "  from = module.whole");
    assertThat(Files.readString(folder.resolve("out/state-rm.sh")))
        .contains("'aws_sqs_queue.each[\"it'\\''s $${x}\"]'")
        .doesNotContain("broken");
    assertThat(report)
        .contains(
            "is tainted",
            "only a part of this module moves",
            "depends on module.part.aws_sqs_queue.q");
  }

  @Test
  void aModuleWhoseInstancesMoveUnevenlyIsReleasedInstanceByInstance() throws IOException {
    state.queue("module.q[\"a\"].aws_sqs_queue.this[0]", "a", "");
    state.add("module.q[\"a\"].aws_sqs_queue_policy.this[0]", "'queue_url': 'https://q/a'");
    state.add(
        "module.q[\"a\"].aws_sqs_queue_redrive_allow_policy.this[0]", "'queue_url': 'https://q/a'");
    state.queue("module.q[\"b\"].aws_sqs_queue.this[0]", "b", "");
    state.queue("aws_sqs_queue.n[0]", "c", "");
    state.queue("aws_sqs_queue.n[1]", "d", "");

    var report =
        run("--only=module.q[\"a\"]", "--only=aws_sqs_queue.n[0]", "--out=" + folder.resolve("out"))
            .err();

    assertThat(folder.resolve("out/removed.tf")).doesNotExist();
    assertThat(folder.resolve("out/state-rm.sh"))
        .content()
        .contains("aws_sqs_queue_policy.this[0]");
    assertThat(report)
        .contains(
            "module.q[\"a\"]: has resources that stay", "aws_sqs_queue.n: only some instances")
        .containsOnlyOnce("Renumber");
    Files.delete(folder.resolve("out/manifests.yaml"));
    Files.delete(folder.resolve("out/report.txt"));
    Files.delete(folder.resolve("out/account.txt"));
    assertThat(run("--only=aws_sqs_queue.n", "--out=" + folder.resolve("out")).err())
        .contains("state-rm.sh is from another import");
  }

  @Test
  void theCopyOfAnotherToolsLifecycleIsNotTakenForTheWhole() throws IOException {
    state.bucket(
        "aws_s3_bucket.files",
        "files",
        ", 'acl': null, 'lifecycle_rule': [{'enabled': true, 'expiration': [{'days': 7}]}]");

    var imported = run("--drift=Report");

    assertThat(imported.spec("bucket/files").has("lifecycle")).isFalse();
    assertThat(imported.spec("bucket/files").path("drift").asText()).isEqualTo("Report");
    assertThat(imported.err()).contains("only a partial copy");
  }

  @Test
  void aGrantToEveryoneWithConditionsDoesNotAskForPublicAccess() throws IOException {
    var statement =
        "{'Effect': 'Allow', 'Principal': {'AWS': '*'}, 'Action': '%s', 'Resource': '%s', 'Condition': {'StringEquals': {%s}}}";
    var topic = "arn:aws:sns:eu-west-1:111122223333:orders";
    state.add(
        "aws_sns_topic.orders",
        "'name': 'orders', 'arn': '"
            + topic
            + "', 'policy': "
            + policy(
                statement.formatted("sns:Publish", topic, "'AWS:SourceOwner': '111122223333'")));
    state.queue(
        "aws_sqs_queue.work",
        "work",
        ", 'policy': "
            + policy(
                statement.formatted(
                    "sqs:SendMessage", SQS + "work", "'aws:SourceArn': '" + topic + "'")));
    state.add(
        "aws_sns_topic_subscription.work",
        "'topic_arn': '" + topic + "', 'endpoint': '" + SQS + "work'");

    var imported = run();

    assertThat(imported.spec("queue/work").path("subscriptions"))
        .isEqualTo(json("[{'topic': 'orders'}]"));
    assertThat(imported.out()).doesNotContain("allowedPrincipals");
  }

  @Test
  void aPasswordGoesOnlyToAFileThatOnlyTheUserCanRead() throws IOException {
    state.add(
        "aws_db_instance.db",
        "'identifier': 'db', 'arn': 'arn:aws:rds:eu-west-1:111122223333:db:db', 'engine': 'postgres', 'password': '"
            + PASSWORD
            + "'");
    var secrets = folder.resolve("secrets.yaml");
    var encoded = Base64.getEncoder().encodeToString(PASSWORD.getBytes(UTF_8));

    var imported = run("--secrets=" + secrets);

    assertThat(imported.out() + imported.err())
        .contains("passwordSecret")
        .doesNotContain(PASSWORD, encoded);
    assertThat(secrets).content().contains(encoded);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secrets)))
        .isEqualTo("rw-------");
    assertThat(run("--secrets=" + secrets).exit()).isZero();
    Files.writeString(secrets, "the only copy of another");
    assertThat(run("--secrets=" + secrets).err()).contains("exists, and differs");
    assertThat(secrets).hasContent("the only copy of another");
  }

  @Test
  void aSelectionThatNamesNothingOrHalfAnObjectIsRefused() throws IOException {
    state.bucket("aws_s3_bucket.a", "aaa", "");
    state.bucket("aws_s3_bucket.ab", "bbb", "");
    state.add("aws_s3_bucket_versioning.a", "'bucket': 'aaa'");

    assertThat(run("--only=aws_s3_bucket.a").objects()).containsExactly("bucket/aaa");
    assertThat(run("--except=aws_s3_bucket.b").err())
        .contains("no resource has the address aws_s3_bucket.b");
    assertThat(run("--except=aws_s3_bucket_versioning.a").err())
        .contains("is part of aws_s3_bucket.a");
  }

  @Test
  void eachAwsAccountNeedsAnAccountOfItsOwn() throws IOException {
    state.queue("aws_sqs_queue.a", "work", "");
    var other =
        state.add(
            "aws_sqs_queue.b", "'name': 'work', 'arn': 'arn:aws:sqs:eu-west-1:999988887777:work'");
    assertThat(run().err()).contains("does not say which provider");
    other.put("provider", "aws.partner");

    assertThat(run().err()).contains("111122223333 and 999988887777", "--account ID=NAME");
    assertThat(
            run("--account=999988887777=partner")
                .spec("queue/work-eu-west-1")
                .path("account")
                .asText())
        .isEqualTo("partner");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"version": 4, "resources": [{"password": "hunter2          | is truncated
          {"version": 4, "resources": [{"password": "hunter2"},       | is truncated
          {"version": 4, "resources": [{"password": "hunter2", "a": tr | is truncated
          {"encrypted_data": "hunter2", "encryption_version": "v0"}   | is encrypted by OpenTofu
          {"version": "ENC[hunter2]", "sops": {}}                     | is encrypted by SOPS
          hunter2                                                     | is not JSON
          ``                                                          | is empty
          PK hunter2                                                  | is a saved plan
          {"format_version": "1.2", "planned_values": {}}             | is a plan
          {"version": 3, "modules": []}                               | has state format 3
          {"version": 3, "backend": {"type": "s3"}}                   | which backend
          {"format_version": "1.0"}                                   | has no resources
          [1]                                                         | is neither
          """)
  void whatIsNoStateIsRefusedByItsCause(String text, String cause) throws IOException {
    var imported = runOn(Files.writeString(folder.resolve("state"), text));

    assertThat(imported.exit()).isOne();
    assertThat(imported.out()).isEmpty();
    assertThat(imported.err())
        .contains(folder.resolve("state").toString(), cause)
        .doesNotContain("hunter2");
  }

  @Test
  void anOversizedStateIsRefusedUnread() throws IOException {
    try (var file = new RandomAccessFile(folder.resolve("state").toFile(), "rw")) {
      file.setLength(8L << 30);
    }

    assertThat(runOn(folder.resolve("state")).err()).contains("is larger than 100 MiB");
  }

  @Test
  void aStateThatPowerShellHasSavedIsRead() throws IOException {
    state.queue("aws_sqs_queue.work", "work", "");
    var text = "\uFEFF" + state.toString().replace("\n", "\r\n");

    for (var charset : List.of(UTF_8, StandardCharsets.UTF_16LE)) {
      assertThat(runOn(Files.writeString(folder.resolve("state"), text, charset)).objects())
          .containsExactly("queue/work");
    }
  }

  private Imported run(String... options) throws IOException {
    return runOn(Files.writeString(folder.resolve("state"), state.toString()), options);
  }

  private static Imported runOn(Path file, String... options) {
    return Imported.by(
        Stream.concat(
            Stream.of("terraform", file.toString(), "--namespace=shop"), Stream.of(options)));
  }
}
