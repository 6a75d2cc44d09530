package dev.chandler.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Clients;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.cloud.Fault;
import dev.chandler.sandbox.cloud.Keys;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheTest {
  @Test
  void threeLinesGiveAProductionCacheThatOnlyClientsReach(Team team) {
    var name = team.provision("Cache", "a", "{tags: {team: shop}, secret: {name: copy}}");
    var cloud = team.rig().cloud();
    var group = cloud.cache(name);
    var secret = team.secret("a-cache");

    assertThat(
            List.of(
                group.atRestEncryptionEnabled(),
                group.transitEncryptionEnabled(),
                group.authTokenEnabled()))
        .containsOnly(true);
    assertThat(List.of(group.automaticFailoverAsString(), group.multiAZAsString()))
        .containsOnly("enabled");
    assertThat(secret)
        .containsEntry("db.endpoint", secret.get("host"))
        .containsEntry("db.port", "6379")
        .containsEntry("db.auth_token", secret.get("password"));
    assertThat(team.secret("a-cache-env"))
        .containsEntry("DB_PORT", "6379")
        .containsEntry("URI", secret.get("uri"))
        .doesNotContainKey("CA_CRT");
    assertThat(secret).doesNotContainKey("ssl");
    assertThat(team.secret("a-cache-env")).containsEntry("SSL", "true");
    assertThat(team.secret("copy")).containsEntry("ssl", "true");
    assertThat(team.clients("a-cache").<String>redis(it -> it.set("k", "v"))).isEqualTo("OK");
    assertThatThrownBy(
            () ->
                new Clients(
                        Map.of(
                            "uri",
                            "rediss://" + secret.get("host"),
                            "ca.crt",
                            secret.get("ca.crt")))
                    .redis(it -> it.get("k")))
        .hasStackTraceContaining("NOAUTH");

    var node =
        cloud
            .elastiCache()
            .describeCacheClusters(it -> it.cacheClusterId(group.memberClusters().getFirst()))
            .cacheClusters()
            .getFirst();
    var firewall =
        cloud
            .ec2()
            .describeSecurityGroups(
                it -> it.groupIds(node.securityGroups().getFirst().securityGroupId()))
            .securityGroups()
            .getFirst();
    assertThat(node.securityGroups()).hasSize(1);
    assertThat(firewall.ipPermissionsEgress()).isEmpty();
    assertThat(firewall.ipPermissions())
        .singleElement()
        .satisfies(
            rule -> {
              assertThat(List.of(rule.fromPort(), rule.toPort())).containsOnly(6379);
              assertThat(rule.ipRanges()).isEmpty();
              assertThat(rule.userIdGroupPairs())
                  .map(it -> it.groupId())
                  .isEqualTo(team.rig().network().clientSecurityGroupIds());
            });
    assertThat(firewall.tags()).map(it -> it.key()).contains("team", "chandler.dev/owner");
    assertThat(team.exposed("Cache", "a")).doesNotContain(secret.get("password"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      replicas: 0                                | false | true
      replicas: 0                                | false | false
      parameters: {cluster-enabled: "yes"}       | true  | true
      parameters: {cluster-enabled: "yes"}       | true  | false
      parameterGroup: default.valkey8.cluster.on | true  | true
      parameterGroup: default.valkey8.cluster.on | true  | false
      """)
  void theSecretHasTheRightAddressInEveryMode(
      String mode, boolean clustered, boolean tls, Team team) {
    team.createSecret("token", Map.of("password", "a#b&c$d^e<f>g!h-0"));
    var group =
        team.rig()
            .cloud()
            .cache(
                team.provision(
                    "Cache",
                    "a",
                    "{%s, %s}".formatted(mode, tls ? "passwordSecret: token" : "tls: false")));

    var endpoint =
        clustered ? group.configurationEndpoint() : group.nodeGroups().getFirst().primaryEndpoint();
    assertThat(team.secret("a-cache"))
        .containsEntry("db.endpoint", endpoint.address())
        .containsEntry("port", "6379")
        .containsEntry(
            "uri",
            (tls ? "rediss://:a%23b%26c%24d%5Ee%3Cf%3Eg%21h-0@" : "redis://")
                + endpoint.address()
                + ":6379");
    assertThat(team.clients("a-cache").<Long>redis(it -> it.incr("n"))).isOne();
    team.assertNoDrift("Cache", "a");
  }

  @Test
  void aBadTokenIsRefusedByFieldBeforeAnyCallAndIsNotEchoed(Team team) {
    team.declare("Cache", "a", "{passwordSecret: token}");
    assertThat(team.await("Cache", "a", Reason.WaitingForDependency)).contains("Secret token");
    team.createSecret("token", Map.of("password", "has/a/slash/and/is/long"));
    assertThat(team.await("Cache", "a", Reason.InvalidSpec))
        .contains("spec.passwordSecret", "16 to 128");
    assertThat(team.exposed("Cache", "a")).doesNotContain("has/a/slash");

    team.declare("Cache", "a", "{auth: true, tls: false}");
    assertThat(team.await("Cache", "a", Reason.InvalidSpec))
        .contains("spec.auth: a token needs spec.tls");
    team.declare("Cache", "a", "{region: eu-north-1}");
    assertThat(team.await("Cache", "a", Reason.InvalidSpec)).contains("spec.networks.eu-north-1");
    assertThat(team.rig().calls(team.prefix())).isEmpty();
  }

  @Test
  void anUpgradeAttachesANewParameterGroupAndDeletesTheOldOnceItIsFree(Team team)
      throws IOException {
    var spec =
        "{engine: redis, engineVersion: '%s', parameters: {maxmemory-policy: allkeys-lru}, applyImmediately: %s}";
    var name = team.provision("Cache", "a", spec.formatted("5.0.6", true));
    team.provision("Cache", "a", spec.formatted("6.2", true));
    assertThat(parameterGroups(team)).containsExactly(name + "-redis6-x");

    team.declare("Cache", "a", spec.formatted("7.1", false));
    assertThat(team.await("Cache", "a", Reason.PendingMaintenance)).contains("engine_version 7.1");
    team.assertNoDrift("Cache", "a");
    assertThat(parameterGroups(team))
        .containsExactlyInAnyOrder(name + "-redis6-x", name + "-redis7");

    try (var inUse =
        team.rig()
            .inject(
                Fault.of(Fault.Effect.IN_USE, "DeleteCacheParameterGroup", name).limitedTo(2))) {
      team.rig().chandler("sandbox", "maintain", "cache/" + name).ok();
      team.awaitReady("Cache", "a");
      assertThat(inUse.hits()).isEqualTo(2);
    }
    assertThat(parameterGroups(team)).containsExactly(name + "-redis7");
    assertThat(team.rig().writes(name)).containsOnlyOnce("CreateReplicationGroup");
    assertThat(team.clients("a-cache").<String>redis(it -> it.ping())).isEqualTo("PONG");
  }

  @Test
  void aDeferredChangeIsAskedForOnceAndShownUntilTheWindow(Team team) throws IOException {
    var name = team.provision("Cache", "a", "{}");

    assertThat(
            team.chandler(
                    Team.manifest("Cache", "a", "{nodeType: cache.m7g.large}"), "apply", "-f", "-")
                .ok())
        .contains("node_type cache.m7g.large: pending until the maintenance window");
    assertThat(team.chandler("", "rotate", "cache/a").failed(1)).contains("spec.applyImmediately");
    team.assertNoDrift("Cache", "a");
    team.rig().gateway().control("elasticache", "maintain", name);

    team.awaitReady("Cache", "a");
    assertThat(team.rig().cloud().cache(name).cacheNodeType()).isEqualTo("cache.m7g.large");
    assertThat(team.rig().writes(name)).containsOnlyOnce("ModifyReplicationGroup");
  }

  @Test
  void aReplacementWaitsForApprovalAndEachDeletionLeavesItsOwnSnapshot(Team team) {
    var name = team.provision("Cache", "a", "{deletionPolicy: Delete}");
    var writes = team.rig().writes(name);
    team.declare("Cache", "a", "{deletionPolicy: Delete, shards: 2}");
    assertThat(team.await("Cache", "a", Reason.InvalidSpec)).contains("spec.clusterMode");
    team.declare("Cache", "a", "{deletionPolicy: Delete, auth: false}");
    assertThat(team.await("Cache", "a", Reason.InvalidSpec)).contains("spec.auth");
    team.declare("Cache", "a", "{deletionPolicy: Delete, encrypted: false}");
    assertThat(team.await("Cache", "a", Reason.AwaitingApproval))
        .contains("at_rest_encryption_enabled");
    assertThat(team.rig().writes(name)).isEqualTo(writes);

    team.approve("Cache", "a");
    assertThat(team.clients("a-cache").<String>redis(it -> it.ping())).isEqualTo("PONG");
    team.delete("Cache", "a");
    assertThat(team.rig().cloud().elastiCache().describeSnapshotsPaginator().snapshots())
        .filteredOn(it -> it.snapshotName().startsWith(name + "-final-"))
        .hasSize(2);
  }

  @Test
  void allOfItGoesToItsRegion(Team team) throws IOException {
    team.declareAccount(
        "networks: {eu-west-1: "
            + team.rig().gateway().control("ec2", "network", Keys.DEFAULT_ACCOUNT, "eu-west-1")
            + "}");
    var name =
        team.provision(
            "Cache",
            "a",
            "{account: %s, region: eu-west-1, tls: false}".formatted(team.namespace()));

    assertThat(team.rig().calls(name))
        .map(it -> it.path("resource").asText())
        .anyMatch(it -> it.contains(":eu-west-1:"))
        .noneMatch(it -> it.contains(":us-east-1:"));
    assertThat(Specimen.CACHE.list(team.rig().cloud(), name)).isEmpty();
  }

  private static List<String> parameterGroups(Team team) {
    return team
        .rig()
        .cloud()
        .elastiCache()
        .describeCacheParameterGroupsPaginator()
        .cacheParameterGroups()
        .stream()
        .map(it -> it.cacheParameterGroupName())
        .filter(it -> it.startsWith(team.prefix()))
        .toList();
  }
}
