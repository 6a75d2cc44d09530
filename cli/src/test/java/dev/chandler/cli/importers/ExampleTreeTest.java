package dev.chandler.cli.importers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.cli.offline.Blueprints;
import dev.chandler.operator.kinds.AllKinds;
import org.junit.jupiter.api.Test;

class ExampleTreeTest {
  private final Imported run = Imported.from(Imported.EXAMPLE);

  @Test
  void everyProviderBecomesValidObjectsThatRender() {
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.objects())
        .containsExactly(
            "kafkacluster/shop-events",
            "kafkauser/shop-events-billing",
            "cache/cart-cache",
            "cache/sessions",
            "database/orders",
            "database/orders-reports",
            "bucket/acme-shop-uploads",
            "identity/acme-shop-uploads",
            "bucket/acme-shop-pictures",
            "identity/acme-shop-pictures",
            "queue/shop-emails",
            "queue/shop-invoices",
            "queue/shop-failed",
            "identity/shop-jobs",
            "topic/shop-alerts",
            "resource/shop-coupons",
            "identity/shop-tables",
            "resource/shop-logs",
            "identity/shop-logs");
    var assumed =
        new Blueprints.Assumed(
            "test",
            "default",
            "us-east-1",
            "111122223333",
            "arn:aws:iam::111122223333:role/operator",
            null);
    assertThat(new Blueprints(AllKinds.OFFLINE, run.manifests(), assumed, _ -> {}).stacks())
        .hasSize(19);
  }

  @Test
  void aCacheKeepsItsNameSecretAndLegacySettings() {
    run.assertSpec(
        "cache/cart-cache",
        """
        account: acme-prod
        name: cart-cache
        adopt: true
        engineVersion: 7.0
        nodeType: cache.t4g.small
        replicas: 1
        parameterGroup: redis7-lru
        backupRetentionDays: 0
        auth: true
        passwordSecret: ~
        overrides:
          description: Shopping carts
          multi_az_enabled: false
        secret:
          name: cart-redis
          adopt: true
          keys: [db.endpoint, db.port, db.auth_token]
          annotations: {team: checkout, qontract.integration: chandler}
        tags:
          {app: shop, app-code: SHOP-001, cluster: prod-1, cost-center: 010, environment: production,
           managed_by_integration: terraform_resources, namespace: shop, service-phase: prod}
        """);
  }

  @Test
  void whatTerraformLeavesOffIsWrittenOutAsOff() {
    run.assertSpec(
        "cache/sessions",
        "{region: eu-west-1, shards: 3, replicas: 1, clusterMode: true, encrypted: false, tls: false, auth: false}");
    run.assertSpec(
        "database/orders",
        "{encrypted: false, deletionProtection: false, overrides: {storage_type: gp3}}");
    assertThat(run.err())
        .containsPattern("to tighten: .*shop.yml:28: .*: has no deletion protection");
  }

  @Test
  void aDatabaseKeepsItsNamesAndItsReplicaFollowsIt() {
    run.assertSpec(
        "database/orders",
        "{engineVersion: 15.10, storageGiB: 100, databaseName: orders, username: postgres, monitoringIntervalSeconds: 60, parameterGroup: postgres15-shop, passwordSecret: ~}");
    run.assertSpec(
        "database/orders-reports",
        "{replicaOf: orders, backupRetentionDays: 0, databaseName: orders, username: ~}");
    assertThat(run.spec("database/orders-reports").at("/secret/name").asText())
        .isEqualTo("orders-reports-rds");
  }

  @Test
  void aKafkaUserKeepsItsPasswordAndAccess() {
    run.assertSpec(
        "kafkacluster/shop-events",
        "{storageGiB: 200, brokers: 3, authentication: [SCRAM], enforceAcls: false, logRetentionDays: 14, serverProperties: {auto.create.topics.enable: false, log.retention.hours: 72}, overrides: {open_monitoring: {prometheus: {jmx_exporter: {enabled_in_broker: true}}}}}");
    run.assertSpec(
        "kafkauser/shop-events-billing",
        "{name: billing, adopt: true, deletionPolicy: Retain, kafkaCluster: shop-events, passwordSecret: shop-events-billing-login, topics: ~}");
    assertThat(run.err())
        .containsPattern("to do: .*events.yml:19: .*users\\[0].secret: is in Vault");
  }

  @Test
  void queuesShareTheOldSecretAndLeaveTheUsersKeysAlone() {
    run.assertSpec(
        "queue/shop-invoices",
        """
        name: shop_invoices
        visibilityTimeoutSeconds: 120
        deadLetter: {queue: shop-failed, maxReceiveCount: 5}
        overrides: {receive_wait_time_seconds: 20}
        secret:
          name: shop-jobs-sqs
          adopt: true
          keys: [INVOICE_QUEUE_URL]
          template: {INVOICE_QUEUE_URL: "{{ url }}"}
          annotations: {qontract.integration: chandler}
        """);
    run.assertSpec(
        "identity/shop-jobs",
        "{adopt: ~, secret: ~, access: [{queue: shop-emails, level: ReadWrite}, {queue: shop-invoices, level: ReadWrite}, {queue: shop-failed, level: ReadWrite}]}");
    assertThat(run.out()).doesNotContain("aws_secret_access_key");
  }

  @Test
  void aBucketKeepsTheRuleThatThePipelineAdded() {
    run.assertSpec(
        "bucket/acme-shop-uploads",
        "{lifecycle: [{prefix: drafts/, expireAfterDays: 7}, {expireOldVersionsAfterDays: 30, abortUploadsAfterDays: 3, clearDeleteMarkers: true}], cors: [{origins: ['https://shop.example.com'], methods: [GET, PUT], maxAgeSeconds: 3000}]}");
  }

  @Test
  void everyRemarkIsOnStandardErrorAndInAComment() {
    var remarks = run.err().lines().filter(it -> it.contains(".yml:")).toList();
    assertThat(remarks)
        .anyMatch(
            it ->
                it.contains(
                    "shop.yml:34: externalResources[0].resources[2].data_classification: has no counterpart"))
        .anyMatch(it -> it.contains("no kind or built-in Recipe takes acm"))
        .anyMatch(it -> it.contains("managed_by_erv2"))
        .allSatisfy(it -> assertThat(run.out()).contains("#   " + it));
  }

  @Test
  void allThatMovesLeavesTheStateAndNothingElse() {
    assertThat(run.removed())
        .doesNotHaveDuplicates()
        .contains(
            "aws_msk_configuration.shop-events-3-6-0",
            "aws_kms_key.shop-events",
            "aws_msk_scram_secret_association.shop-events",
            "aws_secretsmanager_secret_version.AmazonMSK_shop-events-billing",
            "aws_elasticache_parameter_group.redis7-lru",
            "aws_db_parameter_group.postgres15-shop",
            "aws_iam_role.orders-enhanced-monitoring",
            "aws_iam_access_key.acme-shop-uploads",
            "aws_sqs_queue.shop_failed",
            "aws_iam_policy.shop-jobs-1")
        .noneMatch(it -> it.matches(".*(wishlists|shop-certificate).*"))
        .isEqualTo(Imported.from(Imported.EXAMPLE, "--state-rm").removed());
  }

  @Test
  void eachAccountIsToldWhatToAllow() {
    assertThat(run.out())
        .containsSubsequence(
            "Account acme-data",
            "{kind: KafkaUser, name: \"billing\"",
            "Account acme-prod",
            "{kind: Resource, name: \"shop-coupons\"",
            "# recipes:",
            "- dynamodb-table",
            "\n---\n");
  }

  @Test
  void anAccountCanHaveAnotherName() {
    Imported.from(Imported.EXAMPLE, "--account", "acme-prod=default")
        .assertSpec("cache/sessions", "account: default");
    var mistyped = Imported.from(Imported.EXAMPLE, "--account", "prod=default");
    assertThat(mistyped.exit()).isOne();
    assertThat(mistyped.err()).contains("there are acme-data, acme-prod");
  }
}
