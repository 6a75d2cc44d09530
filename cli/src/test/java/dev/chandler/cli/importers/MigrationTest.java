package dev.chandler.cli.importers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MigrationTest {
  private static final String PRIMARY =
      "- {provider: rds, identifier: main, defaults: /postgres.yml}\n";
  private static final String REPLICA =
      "- {provider: rds, identifier: copy, defaults: /postgres.yml, replica_source: main}\n";

  private final Sample tree;

  MigrationTest(@TempDir Path folder) {
    tree = new Sample(folder);
  }

  @Test
  void twoClustersNamespacesOfOneNameAreNotMixed() {
    tree.namespace("stage", "shop", "- {provider: s3, identifier: staged}");
    var mixed = tree.importing(PRIMARY);
    assertThat(mixed.exit()).isOne();
    assertThat(mixed.out()).isEmpty();
    assertThat(mixed.err())
        .contains("namespace shop is in the clusters prod and stage", "--cluster");
    assertThat(tree.importing(PRIMARY, "--cluster", "prod").objects())
        .containsExactly("database/main");
    assertThat(tree.importing(PRIMARY, "--cluster", "dev").err()).contains("prod/shop, stage/shop");
  }

  @Test
  void severalClustersAreWarnedOf() {
    tree.namespace("stage", "other", "- {provider: s3, identifier: staged}");
    assertThat(tree.importing(PRIMARY).err()).contains("belong to the clusters prod and stage");
  }

  @Test
  void whatAStayingEntryAlsoDeclaresStaysInTheState() {
    tree.file("group.yml", "{name: shared, parameters: []}");
    var cache =
        "- {provider: elasticache, identifier: %s, defaults: /redis.yml, parameter_group: /group.yml}\n";
    tree.namespace(
        "prod",
        "other",
        cache.formatted("b") + "- {provider: aws-iam-service-account, identifier: files}");
    var entries = cache.formatted("a") + "- {provider: s3, identifier: files}";
    var one = tree.importing(entries, "-n", "shop");
    assertThat(one.removed())
        .containsExactly(
            "aws_elasticache_replication_group.a",
            "aws_s3_bucket.files",
            "aws_iam_policy.files",
            "aws_iam_user_policy_attachment.files");
    assertThat(one.out())
        .contains("aws_elasticache_parameter_group.shared stays in the state, since elasticache b");
    assertThat(tree.importing(entries).removed())
        .containsOnlyOnce("aws_elasticache_parameter_group.shared");
  }

  @Test
  void aCacheGroupsAddressHasItsRegion() {
    tree.file("group.yml", "{name: g, parameters: []}");
    assertThat(
            tree.importing(
                    "- {provider: elasticache, identifier: c, defaults: /redis.yml, parameter_group: /group.yml, region: eu-west-1}")
                .removed())
        .contains("aws_elasticache_parameter_group.g-eu-west-1");
  }

  @Test
  void aSourceStaysWithAReplicaThatCannotMove() {
    tree.namespace("prod", "other", REPLICA);
    var run = tree.importing(PRIMARY);
    assertThat(run.objects()).isEmpty();
    assertThat(run.removed()).isEmpty();
    assertThat(run.err())
        .contains("replicaOf cannot leave its namespace", "the old pipeline needs it for rds copy");
  }

  @Test
  void aReplicaStaysWithASourceThatCannotMove() {
    var run = tree.importing(REPLICA + PRIMARY.replace("}", ", overrides: {engine: oracle-ee}}"));
    assertThat(run.objects()).isEmpty();
    assertThat(run.err().lines()).filteredOn(it -> it.contains("runs oracle-ee")).hasSize(2);
  }

  @Test
  void aReplicaStaysWithASourceThatIsWrong() {
    var run = tree.importing(REPLICA + PRIMARY.replace("}", ", overrides: {port: x}}"));
    assertThat(run.objects()).isEmpty();
    assertThat(run.err()).contains("needs rds main");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {provider: kms, identifier: one} | {provider: rds, identifier: d, overrides: {kms_key_id: one}}
      {provider: sns, identifier: one} | {provider: rds, identifier: d, event_notifications: [{destination: one}]}
      {provider: elasticsearch, identifier: one} | {provider: kinesis, identifier: d, es_identifier: one}
      {provider: elasticsearch, identifier: one, publish_log_types: [INDEX_SLOW_LOGS]} | {provider: elasticsearch, identifier: two, publish_log_types: [INDEX_SLOW_LOGS]}
      {provider: s3-sqs, identifier: one} | {provider: alb, identifier: d, note: '${aws_sqs_queue.one-sqs.arn}'}
      """)
  void anEntryStaysWhileThePipelineNeedsItForAnother(String needed, String staying) {
    assertThat(tree.importing("- " + needed).objects()).isNotEmpty();
    tree.namespace("prod", "other", "- " + staying);
    var run = tree.importing("- " + needed, "-n", "shop");
    assertThat(run.objects()).isEmpty();
    assertThat(run.removed()).isEmpty();
    assertThat(run.err()).containsPattern("the old pipeline needs it for .*other.yml:8");
  }

  @Test
  void noObjectRefersToAnEntryThatALaterFindingHoldsBack() {
    var run =
        tree.importing(
            """
            - {provider: kms, identifier: key}
            - {provider: rds, identifier: old, overrides: {engine: oracle-ee, kms_key_id: key}}
            - {provider: rds, identifier: new, overrides: {storage_encrypted: true, kms_key_id: key}}
            """);
    assertThat(run.objects()).containsExactly("database/new");
    run.assertSpec("database/new", "{kmsKey: ~, kmsKeyArn: ~}");
    assertThat(run.err()).contains("resources[2].overrides.kms_key_id: keeps its key");
  }

  @Test
  void aBucketStaysWhileAnotherEntryLogsToIt() {
    tree.namespace(
        "prod",
        "other",
        "- {provider: s3, identifier: site, overrides: {s3_bucket_logging: {target_bucket_name: logs}}}");
    var entry = "- {provider: s3, identifier: logs}";
    assertThat(tree.importing(entry, "-n", "shop").objects()).isEmpty();
    assertThat(tree.importing(entry).removed())
        .contains("aws_s3_bucket.logs", "aws_s3_bucket_logging.site-logging");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{provider: s3, identifier: files, bucket_policy: {Id: '${aws_s3_bucket.files.id}'}}",
        "{provider: s3, identifier: files, overrides: {website: {index_document: i}}}",
        "{provider: s3, identifier: files, sqs_identifier: elsewhere}",
        "{provider: s3, identifier: files, overrides: {replication_configurations: [{rule_name: r, destination_bucket_identifier: b}]}}",
        "{provider: sqs, identifier: q, specs: [{defaults: /kms.yml, queues: [{key: k, value: q}]}]}"
      })
  void whatAdoptionLeavesAsItIsMovesAndIsListed(String entry) {
    tree.file("kms.yml", "kms_master_key_id: our-key");
    var moved = tree.importing("- " + entry);
    assertThat(moved.objects()).isNotEmpty();
    assertThat(moved.err()).contains("stays in AWS as it is").doesNotContain("may break");
  }

  @Test
  void whatAdoptionMayBreakMovesOnlyWhenAccepted() {
    var entry =
        "{provider: msk, identifier: k, defaults: /kafka.yml, overrides: {cluster_name: other}}";
    var held = tree.importing("- " + entry);
    assertThat(held.exit()).isZero();
    assertThat(held.objects()).isEmpty();
    assertThat(held.removed()).isEmpty();
    assertThat(held.err()).contains("may break: ", "--accept-changes");
    var accepted = tree.importing("- " + entry, "--accept-changes");
    assertThat(accepted.objects()).isNotEmpty();
    assertThat(accepted.out()).contains("may break: ");
  }

  @Test
  void aDeadLetterQueueElsewhereIsListed() {
    tree.file("dead.yml", "dl_queue: elsewhere");
    var run =
        tree.importing(
            "- {provider: sqs, identifier: q, specs: [{defaults: /dead.yml, queues: [{key: k, value: q}]}]}");
    run.assertSpec("queue/q", "deadLetter: ~");
    assertThat(run.err()).contains("dead.yml:1: dl_queue: its redrive policy will stay as it is");
  }

  @Test
  void whatThePipelineIgnoresIsListed() {
    tree.file(
        "idle.yml",
        """
        name: idle
        cluster: {$ref: /prod.yml}
        terraformResources: [{provider: s3, identifier: old}]
        externalResources:
        - {provider: aws, provisioner: {$ref: /account.yml}, resources: [{provider: s3, identifier: idle}]}
        - {provider: cloudflare, resources: [{provider: zone, identifier: z}]}
        """);
    var run = tree.importing(PRIMARY);
    assertThat(run.objects()).containsExactly("database/main");
    assertThat(run.err())
        .contains(
            "idle.yml:3: terraformResources",
            "managedExternalResources is not true",
            "belongs to cloudflare");
  }

  @Test
  void theScriptPassesEachAddressAsOneWord() throws Exception {
    var name = "it's $(x) `y`";
    var script =
        tree.importing(
                "- {provider: s3, identifier: files, sqs_identifier: \"" + name + "\"}",
                "--state-rm")
            .out();
    var file =
        Files.writeString(
            tree.folder().resolve("script"), "terraform() { printf '%s\\n' \"$@\"; }\n" + script);
    var shell = new ProcessBuilder("sh", file.toString()).redirectErrorStream(true).start();
    assertThat(shell.inputReader(StandardCharsets.UTF_8).lines().toList())
        .startsWith(
            "-chdir=acme",
            "state",
            "rm",
            "aws_s3_bucket.files",
            "aws_s3_bucket_notification." + name);
    assertThat(shell.waitFor()).isZero();
  }
}
