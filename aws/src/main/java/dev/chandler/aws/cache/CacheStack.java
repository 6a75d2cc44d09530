package dev.chandler.aws.cache;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.chandler.api.CacheSpec;
import dev.chandler.aws.DefaultSize;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SecurityGroup;
import dev.chandler.core.Password;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Sensitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The resources of a Cache. The token is set here only at creation; {@link TokenStep} changes it.
 *
 * @param atDefault the spec's parameters whose values equal ElastiCache's defaults. They are not
 *     read back, and so would look like drift if they were sent.
 */
record CacheStack(
    CacheSpec spec, Placement place, @Nullable Password token, Set<String> atDefault) {
  static final DefaultSize DEFAULT_TYPE =
      new DefaultSize("cache.t4g.small", "cache.t3.small", Set.of("me-central-1", "me-south-1"));
  static final String CLUSTER_ENABLED = "cluster-enabled";

  private static final int PORT = 6379;

  static boolean impliesClusterMode(CacheSpec spec) {
    return spec.shards() > 1
        || "yes".equals(spec.parameters().get(CLUSTER_ENABLED))
        || Strings.nullToEmpty(spec.parameterGroup()).endsWith(".cluster.on");
  }

  static boolean isClustered(CacheSpec spec) {
    return requireNonNullElse(spec.clusterMode(), impliesClusterMode(spec));
  }

  /** The resources, with the replication group first. */
  List<Resource> resources() {
    var others = new ArrayList<Resource>();
    var arguments = settings();
    if (!place.adopted()) {
      var firewall =
          SecurityGroup.of(place, "cache", List.of(Overrides.number(spec, "port", PORT)));
      var subnets =
          new Resource(
                  "aws_elasticache_subnet_group",
                  "this",
                  place
                      .tagged()
                      .and("name", place.name())
                      .and("subnet_ids", place.network().subnetIds()))
              .foundBy(new CacheLookups(place).subnetGroup());
      others.addAll(List.of(firewall, subnets));
      arguments =
          arguments
              .and("security_group_ids", List.of(firewall.attribute("id")))
              .and("subnet_group_name", subnets.attribute("name"));
    }
    if (spec.parameterGroup() == null && !(place.adopted() && spec.parameters().isEmpty())) {
      var parameters = parameterGroup(EngineFamily.of(spec));
      others.add(parameters);
      arguments = arguments.and("parameter_group_name", parameters.attribute("name"));
    }
    // The zones are ignored: an import does not read them, and AWS ignores a change to them.
    var group =
        place
            .keepingUnset(
                new Resource(
                    "aws_elasticache_replication_group",
                    "this",
                    CacheKind.OVERRIDES.addTo(arguments, spec, place, defaults())),
                """
                automatic_failover_enabled kms_key_id log_delivery_configuration multi_az_enabled
                notification_topic_arn port snapshot_arns snapshot_name user_group_ids
                """)
            .ignoring(
                List.of(
                    "auth_token",
                    "auth_token_update_strategy",
                    "preferred_cache_cluster_azs",
                    "final_snapshot_identifier"))
            .unreadByImport("apply_immediately", "timeouts")
            .holding(_ -> {})
            .slow()
            .foundBy(new CacheLookups(place).lookup());
    return Lists.asList(group, others.toArray(Resource[]::new));
  }

  private Map<String, Object> defaults() {
    return Block.of("auto_minor_version_upgrade", true)
        .and("data_tiering_enabled", false)
        .and("ip_discovery", "ipv4")
        .and("network_type", "ipv4")
        .and("transit_encryption_mode", spec.tls() ? "required" : null)
        .values();
  }

  private Block settings() {
    var clustered = isClustered(spec);
    var keepsFailover = place.keeps("replicas") && place.keeps("clusterMode");
    var size =
        clustered
            ? Block.of("num_node_groups", spec.shards())
                .and("replicas_per_node_group", spec.replicas())
            : Block.of("num_cache_clusters", 1 + spec.replicas());
    return place
        .tagged()
        .plus(size)
        .and("replication_group_id", place.name())
        .and("description", "Cache " + place.name())
        .and("engine", spec.engine())
        .and("engine_version", spec.engineVersion())
        .and("node_type", requireNonNullElse(spec.nodeType(), DEFAULT_TYPE.in(place.region())))
        .and("port", place.unlessKept(PORT))
        .and("automatic_failover_enabled", keepsFailover ? null : clustered || spec.replicas() > 0)
        .and("multi_az_enabled", keepsFailover ? null : spec.replicas() > 0)
        .and("parameter_group_name", spec.parameterGroup())
        .and("maintenance_window", spec.maintenanceWindow())
        .and("apply_immediately", spec.applyImmediately())
        .and("snapshot_retention_limit", spec.backupRetentionDays())
        .and("final_snapshot_identifier", spec.finalSnapshot() ? place.name() + "-final" : null)
        .and("at_rest_encryption_enabled", spec.encrypted())
        .and("kms_key_id", spec.kmsKeyArn())
        .and("transit_encryption_enabled", spec.tls())
        .and("auth_token", token == null ? null : new Sensitive(token.value(), false));
  }

  /**
   * A parameter group serves one engine family, so each family's group has its own name and
   * address, and an upgrade creates the new group first.
   */
  Resource parameterGroup(EngineFamily family) {
    var label = family.name().replace('.', '-');
    var name = place.name() + "-" + label;
    var values = new TreeMap<>(spec.parameters());
    values.keySet().removeAll(atDefault);
    values.compute(CLUSTER_ENABLED, (_, _) -> isClustered(spec) ? "yes" : null);
    var parameters =
        values.entrySet().stream()
            .map(it -> Block.of("name", it.getKey()).and("value", it.getValue()))
            .toList();
    return new Resource(
            "aws_elasticache_parameter_group",
            label,
            place
                .tagged()
                .and("name", name)
                .and("family", family.name())
                .and("parameter", parameters))
        .outlivingUsers()
        .foundBy(new CacheLookups(place).parameterGroup(name));
  }
}
