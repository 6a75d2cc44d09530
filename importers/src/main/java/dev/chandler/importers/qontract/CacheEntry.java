package dev.chandler.importers.qontract;

import com.google.common.base.Ascii;
import dev.chandler.aws.cache.CacheKind;
import java.util.LinkedHashMap;
import java.util.List;

/** An {@code elasticache} entry as a Cache. */
final class CacheEntry {
  private static final String CLUSTER_ENABLED = "cluster-enabled";

  private final Move move;
  private final Entry entry;
  private final Field values;
  private final ManifestBuilder cache;

  CacheEntry(Move move) {
    this.move = move;
    entry = move.entry();
    values = entry.values();
    var id = values.get("replication_group_id").or(entry.own().get("identifier"));
    // ElastiCache stores the id in lower case.
    cache =
        move.adopt(
            "Cache",
            entry.identifier(),
            Ascii.toLowerCase(id.text().orElse("")),
            id,
            entry.region());
  }

  void translate(Tree tree) {
    move.inState("aws_elasticache_replication_group", entry.identifier());
    var engine = values.get("engine").text().orElse("redis");
    cache.set("engine", engine, values.get("engine"));
    cache.text("engineVersion", values.get("engine_version").required());
    cache.text("nodeType", values.get("node_type").required());
    size(parameterGroup(tree));
    cache.text("maintenanceWindow", values.get("maintenance_window"));
    cache.flag("applyImmediately", values.get("apply_immediately"), false);
    cache.number("backupRetentionDays", values.get("snapshot_retention_limit"), 0);
    cache.set("finalSnapshot", values.get("final_snapshot_identifier").isPresent());
    cache.flag("encrypted", values.get("at_rest_encryption_enabled"), engine.equals("valkey"));
    cache.text("kmsKeyArn", values.get("kms_key_id"));
    var tls = values.get("transit_encryption_enabled").isTrue();
    cache.set("tls", tls);
    cache.set("auth", tls);
    description();
    cache.flag(
        "overrides.automatic_failover_enabled", values.get("automatic_failover_enabled"), false);
    cache.flag("overrides.multi_az_enabled", values.get("multi_az_enabled"), false);
    Move.leaveAsFound(values.get("subnet_group_name"), values.get("security_group_ids"));
    cache.override(values, CacheKind.OVERRIDES);

    var secret = new OldSecret(entry);
    secret.offer(
        cache,
        CacheKind.KEYS,
        tls
            ? List.of("db.endpoint", "db.port", "db.auth_token")
            : List.of("db.endpoint", "db.port"));
    secret.adopt();
    if (tls) {
      secret.keepPassword(cache, "db.auth_token");
    }
  }

  private void description() {
    var description = values.get("replication_group_description").or(values.get("description"));
    cache.text("overrides.description", description);
  }

  /** Translates the parameter group, and returns whether it turns cluster mode on. */
  private boolean parameterGroup(Tree tree) {
    var path = values.get("parameter_group");
    if (!path.isPresent()) {
      cache.text("parameterGroup", values.get("parameter_group_name"));
      return cache.get("parameterGroup").endsWith(".cluster.on");
    }
    values.get("parameter_group_name").ignore();
    var file = tree.resource(path);
    var parameters = new LinkedHashMap<String, String>();
    file.get("parameters")
        .items()
        .forEach(
            it -> parameters.put(it.get("name").requiredText(), it.get("value").text().orElse("")));
    parameters.computeIfPresent(
        CLUSTER_ENABLED, (_, value) -> value.matches("(?i)yes|true|on") ? "yes" : "no");
    var name = file.get("name").text();
    if (name.isPresent()) {
      var region =
          values.get("region").text().filter(it -> !it.equals(entry.account().defaultRegion()));
      move.inState(
          "aws_elasticache_parameter_group", name.get() + region.map(it -> "-" + it).orElse(""));
      cache.text("parameterGroup", file.get("name"));
      path.omit(
          "group "
              + name.get()
              + " is used by name, and keeps its parameters; Chandler does not manage them");
    } else {
      cache.set("parameters", parameters, path);
      path.remark(
          Remark.Kind.CHANGE,
          "names no group, so the old pipeline could make none; the cache gets one of its own");
    }
    return "yes".equals(parameters.get(CLUSTER_ENABLED));
  }

  /**
   * Sets the shards and replicas. A cache with one shard may or may not be in cluster mode, so
   * unless its parameters say, the spec leaves the mode unset and Chandler reads it from AWS.
   */
  private void size(boolean clusterParameter) {
    var legacy = values.get("cluster_mode");
    var shards = legacy.get("num_node_groups").or(values.get("num_node_groups"));
    var perShard = legacy.get("replicas_per_node_group").or(values.get("replicas_per_node_group"));
    var nodes = values.get("number_cache_clusters").or(values.get("num_cache_clusters"));
    var clustered = clusterParameter || shards.number().orElse(1) > 1;
    var sharded = shards.isPresent() || perShard.isPresent();
    int replicas = sharded ? perShard.number().orElse(0) : nodes.number().orElse(1) - 1;
    cache.number("shards", shards, 1);
    cache.set("replicas", replicas, sharded ? perShard : nodes);
    if (clustered) {
      cache.set("clusterMode", true);
    }
    var zones = values.get("availability_zones");
    if (!clustered
        && zones.items().size() == replicas + 1
        && !values.get("preferred_cache_cluster_azs").isPresent()) {
      cache.set("overrides.preferred_cache_cluster_azs", zones.texts(), zones);
    } else {
      zones.omit(
          "can be carried only as one zone for each node, outside cluster mode; the nodes stay where they are");
    }
  }
}
