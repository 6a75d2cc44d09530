package dev.chandler.importers.qontract;

import com.google.common.base.Ascii;
import dev.chandler.aws.cache.CacheKind;
import java.util.List;

/** An {@code elasticache} entry. */
record CacheEntry(Move move) {
  private static final Arguments OVERRIDES = Arguments.of(CacheKind.OVERRIDES);

  private static final Arguments ARGUMENTS =
      Arguments.of(
          """
          string: engine engine_version parameter_group_name kms_key_id final_snapshot_identifier
          string: global_replication_group_id user_group_ids[]
          boolean: apply_immediately at_rest_encryption_enabled transit_encryption_enabled
          """);

  void declare() {
    var values = move.values();
    // ElastiCache stores the id in lower case.
    var id = Ascii.toLowerCase(values.get("replication_group_id").text().orElse(move.id()));
    var legacy = values.get("cluster_mode");
    var cache =
        move.declareMain("aws_elasticache_replication_group")
            .set("replication_group_id", id)
            .set("arn", move.arn("elasticache", "replicationgroup:" + id))
            .copy(values, ARGUMENTS)
            .copy(values, OVERRIDES)
            .text("description", values.get("replication_group_description"))
            .number(
                "num_cache_clusters",
                values.get("number_cache_clusters").or(values.get("num_cache_clusters")))
            .byDefault("engine", "redis")
            .byDefault("apply_immediately", false)
            .byDefault("snapshot_retention_limit", 0)
            .byDefault("transit_encryption_enabled", false)
            .byDefault("automatic_failover_enabled", false)
            .byDefault("multi_az_enabled", false);
    List.of("num_node_groups", "replicas_per_node_group")
        .forEach(key -> cache.number(key, legacy.get(key).or(values.get(key))));
    if (cache.instance().text("engine").equals("redis")) {
      cache.byDefault("at_rest_encryption_enabled", false);
    }
    parameterGroup(cache);
    values.get("availability_zones").omit("the nodes stay where they are");
    List.of("subnet_group_name", "security_group_ids").forEach(it -> values.get(it).leaveNetwork());

    var object = move.plan("Cache", move.id(), cache);
    var keys =
        move.secret().writer(object, CacheKind.KEYS).write(List.of("db.endpoint", "db.port"));
    var tls = values.get("transit_encryption_enabled");
    if (tls.isTrue()) {
      object.set("auth", true, tls);
      keys.writePassword("db.auth_token");
    }
  }

  private void parameterGroup(Declared cache) {
    var path = move.values().get("parameter_group");
    var file = path.isPresent() ? move.inventory().file(path) : path;
    var name = file.get("name").text();
    if (name.isPresent()) {
      var region =
          move.values()
              .get("region")
              .text()
              .filter(it -> !it.equals(move.entry().account().defaultRegion()));
      move.declare(
              "aws_elasticache_parameter_group",
              name.get() + region.map(it -> "-" + it).orElse(""),
              path)
          .set("name", name.get())
          .set("region", move.entry().region());
      cache.text("parameter_group_name", file.get("name"));
    } else {
      path.omit(
          "names no group, so the old pipeline could make none; the cache keeps the group that it has");
    }
    var isClustered =
        file.get("parameters").items().stream()
            .filter(it -> it.get("name").requiredText().equals("cluster-enabled"))
            .anyMatch(it -> it.get("value").isTrue());
    if (isClustered || cache.instance().text("parameter_group_name").endsWith(".cluster.on")) {
      cache.set("cluster_enabled", true);
    }
  }
}
