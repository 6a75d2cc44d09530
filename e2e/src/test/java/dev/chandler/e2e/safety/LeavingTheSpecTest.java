package dev.chandler.e2e.safety;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.bucket.BucketKind;
import dev.chandler.aws.cache.CacheKind;
import dev.chandler.aws.database.DatabaseKind;
import dev.chandler.aws.identity.IdentityKind;
import dev.chandler.aws.kafka.KafkaClusterKind;
import dev.chandler.aws.kafka.KafkaUserKind;
import dev.chandler.aws.queue.QueueKind;
import dev.chandler.aws.topic.TopicKind;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.ledger.ClusterLedgers;
import dev.chandler.sandbox.cloud.Keys;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.engine.Engine;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever leaves the spec leaves the cloud, or the status says that AWS cannot unset it. */
class LeavingTheSpecTest {
  /**
   * A kind with every override and optional field set.
   *
   * @param base the fields that stay throughout
   * @param skipped the overrides that the emulator lacks, or that replace the resource
   */
  record Case(
      String kind,
      Overrides overrides,
      String base,
      String fields,
      String overridden,
      String skipped) {
    @Override
    public String toString() {
      return kind;
    }
  }

  static Stream<Case> cases() {
    return Stream.of(
        new Case(
            "Bucket",
            BucketKind.OVERRIDES,
            "",
            "tags: {a: b}, forceDestroy: true, kmsKeyArn: '%s', cors: [{origins: ['*'], methods: [GET]}], lifecycle: [{abortUploadsAfterDays: 1}]",
            "force_destroy: true, acceleration_status: Enabled",
            "object_lock_enabled request_payer"),
        new Case(
            "Queue",
            QueueKind.OVERRIDES,
            "fifo: true,",
            "tags: {a: b}, contentBasedDeduplication: true, visibilityTimeoutSeconds: 5, kmsKeyArn: '%s'",
            "delay_seconds: 1, receive_wait_time_seconds: 2, max_message_size: 2048, visibility_timeout_seconds: 7, kms_data_key_reuse_period_seconds: 600, deduplication_scope: messageGroup, fifo_throughput_limit: perMessageGroupId",
            ""),
        new Case(
            "Topic",
            TopicKind.OVERRIDES,
            "fifo: true,",
            "tags: {a: b}, contentBasedDeduplication: true, kmsKeyArn: '%s'",
            "display_name: mine, signature_version: 2, tracing_config: Active, fifo_throughput_scope: MessageGroup",
            ""),
        new Case(
            "Identity",
            IdentityKind.OVERRIDES,
            "",
            "tags: {a: b}, sessionSeconds: 7200",
            "description: mine, max_session_duration: 7200, force_detach_policies: true, path: /mine/",
            ""),
        new Case(
            "KafkaUser",
            KafkaUserKind.OVERRIDES,
            "",
            "tags: {a: b}",
            "recovery_window_in_days: 7",
            "description"),
        new Case(
            "Cache",
            CacheKind.OVERRIDES,
            "applyImmediately: true,",
            "tags: {a: b}, parameters: {timeout: '9'}, maintenanceWindow: 'mon:01:00-mon:03:00'",
            "description: mine, node_type: cache.t4g.medium, maintenance_window: 'tue:01:00-tue:03:00', snapshot_window: '05:00-06:00', notification_topic_arn: 'arn:aws:sns:us-east-1:123456789012:a', snapshot_retention_limit: 3, auto_minor_version_upgrade: false, automatic_failover_enabled: false, multi_az_enabled: false, timeouts: {update: 1h}",
            "port network_type ip_discovery data_tiering_enabled transit_encryption_mode preferred_cache_cluster_azs log_delivery_configuration"),
        new Case(
            "Database",
            DatabaseKind.OVERRIDES,
            "applyImmediately: true,",
            "tags: {a: b}, maxStorageGiB: 100, parameters: {log_statement: mod}, monitoringIntervalSeconds: 60, backupWindow: '05:00-06:00', maintenanceWindow: 'mon:01:00-mon:03:00'",
            "instance_class: db.t4g.large, storage_type: gp2, ca_cert_identifier: rds-ca-ecc384-g1, enabled_cloudwatch_logs_exports: [postgresql], port: 5433, auto_minor_version_upgrade: false, performance_insights_enabled: true, performance_insights_retention_period: 31, iam_database_authentication_enabled: true, delete_automated_backups: false, timeouts: {update: 1h}",
            "availability_zone option_group_name engine_lifecycle_support network_type database_insights_mode performance_insights_kms_key_id iops storage_throughput dedicated_log_volume"),
        new Case(
            "KafkaCluster",
            KafkaClusterKind.OVERRIDES,
            "",
            "tags: {a: b}, serverProperties: {num.partitions: '3'}",
            "enhanced_monitoring: PER_BROKER, open_monitoring: {prometheus: {jmx_exporter: {enabled_in_broker: true}, node_exporter: {enabled_in_broker: true}}}, timeouts: {update: 3h}",
            "storage_mode encryption_info broker_node_group_info"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theResourceEndsAsItBegan(Case sample, Team team) {
    var kind = sample.kind();
    var base =
        sample.base()
            + (kind.equals("KafkaUser") ? "kafkaCluster: " + team.rig().sharedCluster() + "," : "");
    assertThat(
            Json.read(sample.overrides().schema())
                .path("properties")
                .propertyStream()
                .map(Map.Entry::getKey))
        .as("every override is tried")
        .allMatch(it -> sample.overridden().contains(it + ":") || sample.skipped().contains(it));
    team.provision(kind, "a", "{" + base + "}");
    var before = attributes(team, sample);
    var key = team.rig().cloud().kms().createKey().keyMetadata().arn();

    settle(
        team,
        kind,
        "{"
            + base
            + sample.fields().replace("%s", key)
            + ", overrides: {"
            + sample.overridden()
            + "}}");
    assertThat(attributes(team, sample)).isNotEqualTo(before);
    var said = settle(team, kind, "{" + base + "}");

    var after = attributes(team, sample);
    assertThat(Maps.difference(before, after).entriesDiffering())
        .allSatisfy(
            (name, values) ->
                assertThat(said.replace("_", "").toLowerCase(Locale.ROOT))
                    .as("%s: %s", name, values)
                    .contains(name.replace("_", "")));
    team.assertNoDrift(kind, "a");
  }

  /** Going back may keep less, and so need an approval. */
  private static String settle(Team team, String kind, String spec) {
    team.declare(kind, "a", spec);
    var object =
        eventually()
            .until(
                team.object(kind, "a")::require,
                it -> it.currently("Ready") || it.currently("Stalled"));
    if (object.status().hasReason(Reason.AwaitingApproval.name())) {
      team.approve(kind, "a");
    }
    return team.await(kind, "a", Reason.Proven);
  }

  /** As the provider last read them. A setting that is off counts as one that is absent. */
  private static Map<String, String> attributes(Team team, Case sample) {
    var entry =
        ClusterLedgers.asAdministrator(team.rig().kube())
            .open(new ObjectKey(sample.kind(), team.namespace(), "a"), Keys.DEFAULT_ACCOUNT)
            .entry();
    var found =
        Engine.attributesIn(entry.storedAnywhere(StackStep.STATE).getFirst())
            .apply(sample.overrides().resourceType() + ".this");
    var ofTheInstance =
        Set.of(
            "unique_id",
            "create_date",
            "current_version",
            "configuration_info",
            "latest_restorable_time",
            "inline_policy",
            "cors_rule",
            "lifecycle_rule",
            "policy",
            "versioning",
            "server_side_encryption_configuration",
            "final_snapshot_identifier",
            "monitoring_role_arn");
    // SNS reports these defaults only once they have been set.
    var unreported = Map.of("signature_version", "1", "tracing_config", "PassThrough");
    return found
        .propertyStream()
        .filter(it -> !ofTheInstance.contains(it.getKey()))
        .collect(
            toMap(
                Map.Entry::getKey,
                it ->
                    it.getValue().asText().equals(unreported.get(it.getKey()))
                        ? ""
                        : it.getValue()
                            .toString()
                            .replaceAll("\"\\w+\":|null|false|Suspended|^0$|[\\[\\]{}\",]", "")));
  }
}
