package dev.chandler.importers.kinds.servers;

import static dev.chandler.importers.estate.Remark.Kind.STAYS;
import static dev.chandler.importers.estate.Remark.Kind.TASK;
import static dev.chandler.importers.estate.Remark.Kind.TIGHTEN;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CacheTranslatorTest {

  @Test
  void theNamesOfVersions3And6GiveTheSameSpec() {
    var imported =
        Imported.of(
            """
            aws_elasticache_replication_group.old: {replication_group_id: old, engine: redis,
              replication_group_description: Carts, engine_version: 6.x, engine_version_actual: 6.2.6,
              number_cache_clusters: 4, cluster_mode: [{num_node_groups: 2, replicas_per_node_group: 1}],
              at_rest_encryption_enabled: true, auto_minor_version_upgrade: false, port: 6379,
              transit_encryption_enabled: false, automatic_failover_enabled: true, multi_az_enabled: false}
            aws_elasticache_replication_group.new: {replication_group_id: new, engine: redis,
              description: Carts, engine_version: '6.2', engine_version_actual: 6.2.6, cluster_enabled: true,
              num_cache_clusters: 4, cluster_mode: enabled, num_node_groups: 2, replicas_per_node_group: 1,
              at_rest_encryption_enabled: 'true', auto_minor_version_upgrade: 'false', port: 6379,
              transit_encryption_enabled: false, automatic_failover_enabled: true, multi_az_enabled: false}
            """);

    var expected =
        """
        {engine: redis, engineVersion: '6.2', encrypted: true, tls: false, auth: false, clusterMode: true,
         shards: 2, replicas: 1,
         overrides: {description: Carts, multi_az_enabled: false, auto_minor_version_upgrade: false}}
        """;
    imported.assertSpec("old", expected);
    imported.assertSpec("new", expected);
    assertThat(imported.remarks(TIGHTEN)).contains("has no TLS", "does not fail over");
  }

  @Test
  void aTokenIsKeptOnlyIfItCanBeThePresentOne() {
    var imported =
        Imported.of(
            """
            aws_elasticache_replication_group.a: {id: a, transit_encryption_enabled: true, auth_token: Token0of0the0old0state}
            aws_elasticache_replication_group.b: {id: b, transit_encryption_enabled: true, auth_token: Token_with_underscores}
            aws_elasticache_replication_group.c: {id: c, transit_encryption_enabled: true}
            aws_elasticache_replication_group.d: {id: d, transit_encryption_enabled: true, auth_token: First0token0of0chandlers,
              final_snapshot_identifier: d-final, tags: {chandler.dev/owner: x}}
            """);

    imported.assertSpec("a", "{tls: true, auth: true, passwordSecret: a-cache-imported}");
    assertThat(imported.object("a").secret()).containsOnlyKeys("password");
    imported.assertSpec(
        "b", "{tls: true, auth: true, secret: {name: b-cache-imported, adopt: true}}");
    assertThat(imported.object("b").secret()).containsOnlyKeys("db.auth_token");
    imported.assertSpec("c", "{tls: true}");
    assertThat(imported.object("d").secret()).isEmpty();
    assertThat(imported.remarks(TASK))
        .contains("group.c may have a token", "Create Secret d-cache-imported");
  }

  @Test
  void nodesGoWithTheirGroupAndWhatNoCacheCanBeStays() {
    var imported =
        Imported.of(
            """
            aws_elasticache_replication_group.a: {replication_group_id: a, num_cache_clusters: 1}
            aws_elasticache_cluster.node: {replication_group_id: a}
            aws_elasticache_cluster.alone: {engine: redis}
            aws_elasticache_cluster.memcached: {engine: memcached}
            aws_elasticache_serverless_cache.serverless: {name: s}
            aws_elasticache_replication_group.users: {id: users, user_group_ids: [apps]}
            aws_elasticache_replication_group.global: {id: global, global_replication_group_id: g}
            aws_elasticache_replication_group.ancient: {id: ancient, engine_version: 3.2.10}
            """);

    imported.assertSpec("a", "{}");
    assertThat(imported.released())
        .containsExactly("aws_elasticache_replication_group.a", "aws_elasticache_cluster.node");
    assertThat(imported.remarks(STAYS))
        .contains(
            "alone is in no replication group",
            "memcached runs Memcached",
            "serverless is serverless",
            "users has clients that log in as the users of a user group",
            "global is in a global datastore",
            "ancient runs Redis 3.2.10");
  }
}
