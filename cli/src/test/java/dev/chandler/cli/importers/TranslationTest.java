package dev.chandler.cli.importers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TranslationTest {
  private final Sample tree;

  TranslationTest(@TempDir Path folder) {
    tree = new Sample(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "overrides: {cluster_mode: {num_node_groups: 2}}",
        "overrides: {parameter_group_name: default.redis7.cluster.on}",
        "parameter_group: /group.yml"
      })
  void clusterModeIsSeenInEachSpelling(String field) {
    tree.file("group.yml", "{name: g, parameters: [{name: cluster-enabled, value: yes}]}");
    tree.importing("- {provider: elasticache, identifier: c, defaults: /redis.yml, " + field + "}")
        .assertSpec("cache/c", "clusterMode: true");
  }

  @Test
  void aCacheGroupWithoutANameIsNotDeclared() {
    tree.file("group.yml", "parameters: [{name: activedefrag, value: yes}]");
    var run =
        tree.importing(
            "- {provider: elasticache, identifier: c, defaults: /redis.yml, parameter_group: /group.yml}");
    run.assertSpec("cache/c", "{parameters: ~, parameterGroup: ~}");
    assertThat(run.err()).contains("parameter_group: names no group");
    assertThat(run.removed()).containsExactly("aws_elasticache_replication_group.c");
  }

  @Test
  void whatTheTreeLeavesOutIsLeftToAdoption() {
    var run =
        tree.importing(
            """
            - {provider: rds, identifier: d}
            - {provider: elasticache, identifier: c}
            - {provider: msk, identifier: k}
            - {provider: elasticsearch, identifier: search}
            - {provider: kinesis, identifier: s}
            """);
    assertThat(run.exit()).as(run.err()).isZero();
    run.assertSpec(
        "database/d", "{engine: ~, engineVersion: ~, instanceClass: ~, storageGiB: ~, multiAz: ~}");
    run.assertSpec("cache/c", "{engineVersion: ~, nodeType: ~, replicas: ~, shards: ~}");
    run.assertSpec("kafkacluster/k", "{version: ~, brokers: ~, instanceType: ~, storageGiB: ~}");
    run.assertSpec("resource/search", "inputs: ~");
    run.assertSpec("resource/s", "inputs: ~");
    assertThat(run.err()).contains("the address of its aws_msk_configuration is not known");
  }

  @Test
  void laterLayersReplaceWholeKeysAndDottedKeysNest() {
    tree.file(
        "db.yml", "{" + Sample.POSTGRES + ", name: old, timeouts.create: 1h, tags: {lost: x}}");
    var run =
        tree.importing(
            """
        - {provider: rds, identifier: a, defaults: /db.yml, overrides: {name: x}, tags: {costCenter: 7}}
        - {provider: rds, identifier: b, defaults: /db.yml, overrides: {timeouts: {delete: 2h}}}
        """);
    run.assertSpec(
        "database/a",
        "{databaseName: x, overrides: {timeouts: {create: 1h}}, tags: {cluster: prod, namespace: shop, managed_by_integration: terraform_resources, cost-center: 7}}");
    run.assertSpec("database/b", "overrides: {timeouts: {delete: 2h}}");
    assertThat(run.err()).contains("db.yml:1: tags: the old pipeline never applied these");
  }

  @Test
  void unknownKeysAreListedAtAnyDepthWithoutTheirValues() {
    tree.file(
        "k.yml",
        "{"
            + Sample.KAFKA
            + ",\n logging_info: {broker_logs: {s3: {enabled: true}}},\n server_properties: ssl.key.password=hunter2}");
    var run =
        tree.importing(
            """
        - {provider: msk, identifier: k, defaults: /k.yml}
        - {provider: rds, identifier: d, defaults: /postgres.yml, overrides: {password: hunter2}}
        - {provider: s3, identifier: files, versioning: false, overrides: {force_destroy: true}}
        """,
            "--accept-changes");
    assertThat(run.err())
        .contains(
            "k.yml:2: logging_info.broker_logs.s3: has no",
            "shop.yml:9: externalResources[0].resources[1].overrides.password: has no",
            "resources[2].versioning: has no",
            "force_destroy: has no");
    run.assertSpec("kafkacluster/k", "serverProperties: ~");
    assertThat(run.out() + run.err()).doesNotContain("hunter2");
    run.assertSpec("bucket/files", "{versioning: true, overrides: ~}");
  }

  @Test
  void aRegionThatHadNoEffectIsNotTaken() {
    var entries =
        "- {provider: msk, identifier: k, defaults: /kafka.yml, region: eu-west-1}\n- {provider: s3, identifier: files, region: eu-west-1}";
    var run = tree.importing(entries);
    run.assertSpec(
        "kafkacluster/k",
        "{region: us-east-1, authentication: [None], logs: false, serverProperties: ~}");
    run.assertSpec("bucket/files", "region: eu-west-1");
    tree.file("account.yml", "{name: acme, resourcesDefaultRegion: us-east-1}");
    run = tree.importing(entries);
    run.assertSpec("bucket/files", "region: us-east-1");
    assertThat(run.err()).contains("resources[1].region: had no effect");
  }

  @Test
  void aZoneGivesItsRegionAndAnUnnamedDatabaseKeepsItsKey() {
    var run =
        tree.importing(
            "- {provider: rds, identifier: d, defaults: /postgres.yml, availability_zone: eu-west-1b}");
    run.assertSpec("database/d", "{region: eu-west-1, overrides: ~}");
    assertThat(run.spec("database/d").at("/secret/keys").toString())
        .contains("db.password")
        .doesNotContain("db.name");
  }

  @Test
  void lifecycleRulesKeepTheirTagsAndOldVersions() {
    tree.file(
        "b.yml",
        "{versioning: false, lifecycle_rules: [{enabled: true, tags: {scratch: yes}, expiration: {days: 1}}]}");
    tree.importing(
            "- {provider: s3, identifier: files, defaults: /b.yml, storage_class: standard_ia}")
        .assertSpec(
            "bucket/files",
            """
            versioning: false
            lifecycle:
            - {tags: {scratch: yes}, expireAfterDays: 1}
            - transitions: [{afterDays: 30, storageClass: STANDARD_IA}]
              oldVersionTransitions: [{afterDays: 30, storageClass: STANDARD_IA}]
            """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{enabled: false, expiration: {days: 2}}",
        "{enabled: true, expiration: {date: 2030-01-01}}",
        "{enabled: true, filter: {a: b}, expiration: {days: 3}}",
        "{enabled: true, noncurrent_version_expiration: {days: 3, newer_noncurrent_versions: 5}}"
      })
  void aLifecycleThatNoSpecCanHaveIsNeitherWidenedNorCut(String rule) {
    tree.file(
        "b.yml",
        "acl: private\nlifecycle_rules: [" + rule + ", {enabled: true, expiration: {days: 9}}]");
    var run = tree.importing("- {provider: s3, identifier: files, defaults: /b.yml}");
    run.assertSpec("bucket/files", "lifecycle: ~");
    assertThat(run.err()).containsPattern("not carried: .*b.yml:2: lifecycle_rules.* as it is");
  }

  @Test
  void queueKeysAreNotMangledAndZeroSurvives() {
    tree.file("fifo.yml", "{fifo_queue: true, visibility_timeout_seconds: 0, delay_seconds: 5}");
    var run =
        tree.importing(
            """
        - provider: sqs
          identifier: jobs
          specs:
          - defaults: /fifo.yml
            queues: [{key: db_jobs, value: A}, {key: x__y, value: b}, {key: url, value: c}]
        """);
    run.assertSpec(
        "queue/a",
        "{name: A.fifo, fifo: true, visibilityTimeoutSeconds: 0, overrides: {delay_seconds: 5}}");
    assertThat(run.spec("queue/a").at("/secret/keys").toString())
        .isEqualTo("[\"aws_region\",\"db_jobs\",\"db.jobs\"]");
    assertThat(run.spec("queue/b").at("/secret/keys").toString()).isEqualTo("[\"x__y\"]");
    assertThat(run.spec("queue/c").at("/secret/keys").toString()).isEqualTo("[\"url\"]");
    run.assertSpec("queue/c", "overrides: {delay_seconds: 5}");
    assertThat(run.removed()).contains("aws_sqs_queue.A", "aws_iam_policy.jobs");
  }

  @Test
  void objectNamesAreValidDistinctAndTakeNoOldSecret() {
    var run =
        tree.importing(
            """
        - {provider: s3, identifier: jobs, output_resource_name: jobs-bucket}
        - provider: sqs
          identifier: jobs
          specs: [{defaults: /queue.yml, queues: [{key: a, value: _My_Q}, {key: b, value: my-q}]}]
        """);
    assertThat(run.objects())
        .containsExactly(
            "bucket/jobs-s3", "identity/jobs", "queue/my-q", "queue/my-q-sqs", "identity/jobs-sqs");
    run.assertSpec("identity/jobs", "access: [{bucket: jobs-s3, level: ReadWrite}]");
  }

  @Test
  void anOutputFormatKeepsItsKeysAsFarAsItOnlyFillsIn() {
    var run =
        tree.importing(
            """
        - provider: s3
          identifier: files
          output_format:
            provider: generic-secret
            data: |
              bucket: {{ bucket }}
              URL: https://{{endpoint}}/{{ bucket }}
              TLS: on
              LOUD: {{ bucket | upper }}
              ID: {{ aws_access_key_id }}
              API_TOKEN: hunter2
              DSN: https://me:hunter2@{{ endpoint }}
        """);
    run.assertSpec(
        "bucket/files",
        "secret: {name: files-s3, adopt: true, keys: [bucket, URL, TLS], template: {URL: 'https://{{ endpoint }}/{{ bucket }}', TLS: on}, annotations: {qontract.integration: chandler}}");
    assertThat(run.err())
        .contains("key LOUD stays", "key ID stays", "key API_TOKEN stays", "key DSN stays");
    assertThat(run.out() + run.err()).doesNotContain("hunter2");
  }

  @Test
  void aSecretThatOnlyJinjaCanMakeIsProtectedAndThePasswordAskedFor() {
    var run =
        tree.importing(
            "- {provider: rds, identifier: d, defaults: /postgres.yml, output_format: {provider: generic-secret, data: '{% if x %}a: b{% endif %}'}}");
    run.assertSpec("database/d", "{secret: ~, passwordSecret: d-rds-password}");
    assertThat(run.err())
        .contains(
            "is a Jinja template",
            "output d-rds__db_password",
            "kubectl annotate secret -n shop d-rds qontract.integration-");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "yes",
        "on",
        "y",
        "7.0",
        "7.10",
        "010",
        "1e3",
        "0x1F",
        "1_000",
        "12:30",
        "2030-01-01",
        "${x}",
        "a#b",
        "größe😀"
      })
  void textStaysText(String text) {
    var run =
        tree.importing(
            "- provider: s3\n  identifier: files\n  annotations:\n    " + text + ": " + text);
    assertThat(run.spec("bucket/files").at("/secret/annotations").path(text).textValue())
        .isEqualTo(text);
  }

  @Test
  void lineBreaksInTextMakeNoYaml() {
    var run =
        tree.importing(
            """
        - provider: s3
          identifier: files
          "odd\\n---\\nkind: Secret\\u2028x": 1
          annotations: {note: "one\\n---\\n  two\\n\\n"}
        """);
    assertThat(run.objects()).containsExactly("bucket/files", "identity/files");
    assertThat(run.spec("bucket/files").at("/secret/annotations/note").textValue())
        .isEqualTo("one\n---\n  two\n\n");
  }

  @Test
  void onlyAnObjectThatFluxWouldRewriteOptsOutOfThat() {
    var run =
        tree.importing(
            """
            - {provider: s3, identifier: plain}
            - {provider: s3, identifier: odd, overrides: {lifecycle_rules: [{id: a, enabled: true, prefix: "${day}/", expiration: {days: 1}}]}}
            """,
            "--accept-changes");

    assertThat(run.manifests())
        .filteredOn(
            it ->
                it.tree().at("/metadata/annotations").has("kustomize.toolkit.fluxcd.io/substitute"))
        .map(Object::toString)
        .containsExactly("bucket/odd");
  }
}
