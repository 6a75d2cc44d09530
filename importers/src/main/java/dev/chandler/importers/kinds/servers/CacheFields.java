package dev.chandler.importers.kinds.servers;

import com.google.common.base.Ascii;
import dev.chandler.aws.cache.CacheKind;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the fields and overrides of a Cache's spec. Each of the second names that it reads is that
 * of the provider before version 5.
 *
 * @param knowsItsNodes whether the group's own count of its nodes can be trusted
 */
record CacheFields(ServerDraft server, ParameterGroup group, boolean knowsItsNodes) {
  private static final String FAILOVER = "automatic_failover_enabled";
  private static final String MULTI_AZ = "multi_az_enabled";
  private static final String MINOR_UPGRADES = "auto_minor_version_upgrade";

  private static final Map<String, Object> DEFAULTS =
      Map.ofEntries(
          Map.entry("port", 6379),
          Map.entry("network_type", "ipv4"),
          Map.entry("ip_discovery", "ipv4"),
          Map.entry("transit_encryption_mode", "required"),
          Map.entry("data_tiering_enabled", false));

  void write() {
    var found = server.found();
    server.set("engine", found.text("engine").map(Ascii::toLowerCase));
    server.set("engineVersion", version(found));
    server.set("nodeType", found.text("node_type"));
    server.set("maintenanceWindow", found.text("maintenance_window").map(Ascii::toLowerCase));
    server.set("applyImmediately", found.flag("apply_immediately"));
    server.set("backupRetentionDays", found.number("snapshot_retention_limit"));
    server.set("encrypted", found.flag("at_rest_encryption_enabled"));
    server.set("kmsKeyArn", found.text("kms_key_id"));
    server.set("tls", found.flag("transit_encryption_enabled"));
    // No snapshot is a choice of the old tool's, and no setting in AWS.
    if (found.wasChandlers()) {
      server.draft().set("finalSnapshot", found.text("final_snapshot_identifier").isPresent());
    }
    size(found);
    parameters();
    overrides(found);
  }

  /**
   * From version 6 on, a spec has two numbers. It is not written as 6.x, which the provider would
   * take for a change.
   */
  private static Optional<String> version(Attributes found) {
    return found
        .text("engine_version_actual", "engine_version")
        .filter(it -> !it.endsWith(".x"))
        .map(it -> it.matches("[45]\\..*") ? it : it.replaceFirst("^(\\d+\\.\\d+)\\..*", "$1"));
  }

  private void size(Attributes found) {
    var shards = found.number("num_node_groups", "cluster_mode/0/num_node_groups");
    var clustered =
        found.flag("cluster_enabled").or(() -> Optional.of(true).filter(_ -> shards.orElse(1) > 1));
    var replicas =
        found
            .number("replicas_per_node_group", "cluster_mode/0/replicas_per_node_group")
            .or(
                () ->
                    found
                        .number("num_cache_clusters", "number_cache_clusters")
                        .map(nodes -> nodes / Math.max(1, shards.orElse(1)) - 1))
            .filter(_ -> knowsItsNodes);
    server.set("clusterMode", clustered);
    server.set("shards", shards);
    server.set("replicas", replicas);
    replicas.ifPresent(
        count -> {
          var failsOver = count > 0 || clustered.orElse(false);
          server.set("overrides." + FAILOVER, found.flag(FAILOVER).filter(it -> it != failsOver));
          server.set("overrides." + MULTI_AZ, found.flag(MULTI_AZ).filter(it -> it != (count > 0)));
        });
  }

  private void parameters() {
    server.set("parameterGroup", group.nameInSpec());
    group
        .own()
        .ifPresent(
            own -> {
              server.draft().take(own);
              var values = group.values(it -> !it.path("name").asText().equals("cluster-enabled"));
              server.set("parameters", Optional.of(values).filter(it -> !it.isEmpty()));
            });
  }

  private void overrides(Attributes found) {
    server
        .draft()
        .copyOverrides(
            CacheKind.OVERRIDES,
            DEFAULTS,
            "description",
            "node_type",
            "maintenance_window",
            "snapshot_retention_limit",
            FAILOVER,
            MULTI_AZ,
            MINOR_UPGRADES);
    server.set("overrides." + MINOR_UPGRADES, found.flag(MINOR_UPGRADES).filter(on -> !on));
    server.set(
        "overrides.description",
        found
            .text("description", "replication_group_description")
            .filter(it -> !it.equals("Cache " + server.draft().spec().path("name").asText())));
  }
}
