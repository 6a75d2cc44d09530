package dev.chandler.aws.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.ImportRequest.Found;
import dev.chandler.aws.NamedLookup.Seen;
import dev.chandler.aws.Tags;
import dev.chandler.tofu.Lookup;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.elasticache.model.ReplicationGroup;

/**
 * Databases, caches and Kafka clusters. A cluster's configuration is not read, since its properties
 * may hold a password, and an adoption keeps them by itself.
 */
final class LiveServers {
  static final LiveType DATABASE =
      new LiveType(
          "Database",
          "Database",
          "aws_db_instance",
          "rds:[^:]+:\\d+:db:(.+)",
          LiveServers::database,
          (site, _, main) -> parameters(site, "aws_db_parameter_group", main));
  static final LiveType CACHE =
      new LiveType(
          "Cache",
          "Cache",
          "aws_elasticache_replication_group",
          "elasticache:[^:]+:\\d+:replicationgroup:(.+)",
          LiveServers::cache,
          LiveServers::ofCache);
  static final LiveType CLUSTER =
      new LiveType(
          "KafkaCluster",
          "KafkaCluster",
          "aws_msk_cluster",
          "kafka:[^:]+:\\d+:cluster/([^/]+)/.+",
          LiveServers::cluster,
          LiveType.Satellites.NONE);

  private LiveServers() {}

  private static Optional<Seen> database(Site site, String name) {
    return site
        .aws()
        .rds(site.connection())
        .describeDBInstances(it -> it.dbInstanceIdentifier(name))
        .dbInstances()
        .stream()
        .filter(it -> it.dbInstanceIdentifier().equals(name))
        .findFirst()
        .flatMap(found -> Seen.of(name, found.tagList(), it -> it.key(), it -> it.value()));
  }

  private static Optional<ReplicationGroup> group(Site site, String name) {
    return site
        .aws()
        .elastiCache(site.connection())
        .describeReplicationGroups(it -> it.replicationGroupId(name))
        .replicationGroups()
        .stream()
        .filter(it -> it.replicationGroupId().equals(name))
        .findFirst();
  }

  private static Optional<Seen> cache(Site site, String name) {
    var api = site.aws().elastiCache(site.connection());
    return group(site, name)
        .map(found -> api.listTagsForResource(it -> it.resourceName(found.arn())).tagList())
        .flatMap(tags -> Seen.of(name, tags, it -> it.key(), it -> it.value()));
  }

  /** The provider does not read whether a cache has a token. */
  private static List<Found> ofCache(Site site, String name, ObjectNode main) {
    group(site, name)
        .ifPresent(
            it -> main.put("auth_token_enabled", Boolean.TRUE.equals(it.authTokenEnabled())));
    return parameters(site, "aws_elasticache_parameter_group", main);
  }

  private static Optional<Seen> cluster(Site site, String name) {
    return site.aws()
        .msk(site.connection())
        .cluster(name)
        .flatMap(
            found ->
                Seen.of(
                    found.path("clusterArn").asText(),
                    found.path("tags").propertyStream().toList(),
                    it -> it.getKey(),
                    it -> it.getValue().asText()));
  }

  private static List<Found> parameters(Site site, String type, ObjectNode server) {
    var name = server.path("parameter_group_name").asText("");
    return name.isEmpty() || name.startsWith("default.")
        ? List.of()
        : site
            .attributes(type, name)
            .filter(it -> Tags.ownerIn(it) instanceof Lookup.Unowned)
            .map(it -> Site.found(type, name, it))
            .stream()
            .toList();
  }
}
