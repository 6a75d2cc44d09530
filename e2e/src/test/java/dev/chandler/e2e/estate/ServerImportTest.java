package dev.chandler.e2e.estate;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Annotations;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.importers.estate.Draft;
import dev.chandler.operator.kinds.AllKinds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers move in from Terraform with no write but Chandler's tags, and can then be edited. */
class ServerImportTest {

  @Test
  void aDatabaseAndACacheMoveInUntouched(Team team, @TempDir Path folder) throws Exception {
    var servers = OldServers.make(team, folder, "usual.tf");

    servers.moveIn();

    var orders = servers.object("orders");
    var database = team.clients(orders.name() + "-database");
    var cache = team.clients(servers.object("carts").name() + "-cache");
    assertThat(List.of(database, cache))
        .allMatch(it -> it.secret().get("password").equals(Specimen.OLD_PASSWORD));
    assertThat(database.sql("select current_user || '@' || current_database()"))
        .isEqualTo("owner@orders");
    assertThat(cache.<String>redis(it -> it.ping())).isEqualTo("PONG");

    servers.edit(orders, "storageGiB", 400);
    assertThat(team.rig().cloud().database(orders.name()).allocatedStorage())
        .as("at once, as the old configuration asked")
        .isEqualTo(400);
  }

  @Test
  @Thorough
  void soDoReplicasShardsAndServersWithKeysAndRoles(Team team, @TempDir Path folder)
      throws Exception {
    var servers = OldServers.make(team, folder, "varied.tf");
    var mysql = servers.object("mysql");
    assertThat(mysql.spec().path("kmsKey").asText()).startsWith("resource/");

    servers.moveIn();

    assertThat(team.clients(mysql.name() + "-database").sql("select database()")).isEqualTo("shop");
    assertThat(team.secret(servers.object("replica").name() + "-database"))
        .containsEntry("password", Specimen.OLD_PASSWORD);
    var shards = servers.object("shards");
    servers.edit(shards, "backupRetentionDays", 9);
    assertThat(team.rig().cloud().cache(shards.name()).snapshotRetentionLimit()).isEqualTo(9);
    servers.edit(servers.object("source"), "maxStorageGiB", 200);
    eventually()
        .until(
            () -> team.rig().cloud().database(team.prefix() + "replica").maxAllocatedStorage(),
            Integer.valueOf(200)::equals);
  }

  @Test
  @Thorough
  void aClusterGetsChandlersUserOnlyOnceAKafkaUserNeedsIt(Team team, @TempDir Path folder)
      throws Exception {
    var servers = OldServers.make(team, folder, "kafka.tf");
    var user = servers.object("billing");
    var secret = user.name() + "-kafkauser";

    servers.moveIn();
    team.clients(secret).createTopic("invoices");

    user.spec().remove("passwordSecret");
    servers.apply(user);
    team.annotate("KafkaUser", user.name(), Annotations.ROTATE, "once");
    eventually().until(() -> !team.secret(secret).get("password").equals(Specimen.OLD_PASSWORD));
    team.clients(secret).createTopic("invoices-rotated");
    assertThat(team.rig().writes(team.prefix() + "events-chandler-admin")).isEmpty();

    user.set("topics", List.of(Map.of("prefix", "invoices", "level", "ReadWrite")));
    servers.apply(user);
    team.await("KafkaUser", user.name(), Reason.AwaitingApproval);
    team.approve("KafkaUser", user.name());
    team.clients(secret).produce("invoices", "paid");
    assertThat(team.rig().writes(team.prefix() + "events-chandler-admin")).contains("CreateSecret");
    team.assertNoDrift("KafkaCluster", servers.object("events").name());
  }

  @Test
  @Thorough
  void anExportIsImportedAsTheSameSpec(Team team, @TempDir Path folder) throws Exception {
    var specs =
        Map.of(
            "Database",
            "{engine: mysql, storageGiB: 50, maxStorageGiB: 100, multiAz: false, databaseName: shop, username: owner, parameters: {long_query_time: '2'}, rebootParameters: {performance_schema: '1'}, backupWindow: '01:00-02:00', monitoringIntervalSeconds: 60, finalSnapshot: false, tags: {team: shop}, overrides: {port: 3307, enabled_cloudwatch_logs_exports: [error]}}",
            "Cache",
            "{shards: 2, parameters: {maxmemory-policy: allkeys-lru}, applyImmediately: true, overrides: {multi_az_enabled: false}}",
            "KafkaCluster",
            "{serverProperties: {log.retention.hours: '72'}, logRetentionDays: 7, overrides: {enhanced_monitoring: PER_BROKER}}");
    specs.forEach((kind, spec) -> team.declare(kind, "a", spec));
    var folders = new ArrayList<Path>();
    for (var kind : specs.keySet()) {
      team.awaitReady(kind, "a");
      folders.add(folder.resolve(kind));
      team.chandler("", "export", kind + "/a", "--out", folders.getLast().toString()).ok();
    }

    var imported = OldServers.importing(team, folders).objects();

    assertThat(imported).extracting(Draft::kind).containsExactlyInAnyOrderElementsOf(specs.keySet());
    for (var object : imported) {
      assertThat(object.name()).isEqualTo("a");
      var before = withDefaults(object, team.object(object.kind(), "a").require().getSpec());
      var after = withDefaults(object, object.spec());
      after.remove(List.of("name", "adopt", "passwordSecret"));
      dropWhatWasChosenFor(before, after);
      assertThat(after).as("%s", object).isEqualTo(before);
    }
  }

  private static ObjectNode withDefaults(Draft object, Object spec) {
    var type = AllKinds.OFFLINE.get(object.kind()).specType();
    return (ObjectNode) Json.read(Json.write(Json.convert(spec, type)));
  }

  /** A state cannot tell a value that AWS or Chandler has chosen from one that a spec asked for. */
  private static void dropWhatWasChosenFor(JsonNode before, JsonNode after) {
    var chosen =
        "region instanceClass nodeType version brokers clusterMode kmsKeyArn backupWindow maintenanceWindow requireTls iamAuthentication overrides/snapshot_window";
    for (var path : List.of(chosen.split(" "))) {
      var parent = after.at(("/" + path).replaceFirst("/[^/]*$", ""));
      if (before.at("/" + path).isMissingNode() && parent instanceof ObjectNode fields) {
        fields.remove(path.replaceFirst(".*/", ""));
      }
    }
  }
}
