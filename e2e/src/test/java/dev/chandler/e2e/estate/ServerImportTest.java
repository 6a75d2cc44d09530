package dev.chandler.e2e.estate;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.MoreCollectors;
import com.google.common.io.Resources;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.operator.kinds.AllKinds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers move in from Terraform with no write but Chandler's tags, and can then be edited. */
class ServerImportTest {
  private static final String TAGGING = "AddTagsToResource|TagResource";

  /** The fields for which a state cannot tell a value that was chosen from one that was asked. */
  private static final String CHOSEN =
      "region instanceClass nodeType version brokers clusterMode kmsKeyArn backupWindow maintenanceWindow requireTls iamAuthentication overrides/snapshot_window";

  @Test
  void aDatabaseAndACacheMoveInUntouched(Team team, @TempDir Path folder) throws IOException {
    var old = make(team, folder, "usual.tf");
    Imported imported;
    try (var client = new OldClient(() -> RandomServers.useAsTheApp(team))) {
      imported = moveIn(team, old, folder);
      client.assertNeverFailed();
    }

    assertThat(imported.read("report.txt")).doesNotContain("not moved");
    assertThat(List.of("orders-database", "carts-cache"))
        .allMatch(it -> team.secret(team.prefix() + it).containsValue(Specimen.OLD_PASSWORD));
    edit(imported, "orders", it -> it.put("storageGiB", 400));
    team.awaitReady("Database", team.prefix() + "orders");
    assertThat(team.rig().cloud().database(team.prefix() + "orders").allocatedStorage())
        .as("at once, as the old configuration asked")
        .isEqualTo(400);
  }

  @Test
  @Thorough
  void soDoReplicasShardsAndServersWithKeysAndRoles(Team team, @TempDir Path folder)
      throws Exception {
    var cloud = team.rig().cloud();
    var old = make(team, folder, "varied.tf");
    // Only now does the replica lose the autoscaling that it inherited.
    old.tofu("apply", "-auto-approve", "-no-color").ok();

    var imported = moveIn(team, old, folder);

    assertThat(imported.read("manifests.yaml")).contains("kmsKey: resource/");
    assertThat(team.clients(team.prefix() + "mysql-database").sql("select database()"))
        .isEqualTo("shop");
    assertThat(team.secret(team.prefix() + "replica-database"))
        .containsEntry("password", Specimen.OLD_PASSWORD);
    edit(imported, "shards", it -> it.put("backupRetentionDays", 9));
    edit(imported, "source", it -> it.put("maxStorageGiB", 200));
    eventually()
        .untilAsserted(
            () -> {
              assertThat(cloud.cache(team.prefix() + "shards").snapshotRetentionLimit())
                  .isEqualTo(9);
              assertThat(cloud.database(team.prefix() + "replica").maxAllocatedStorage())
                  .isEqualTo(200);
            });
  }

  @Test
  @Thorough
  void aClusterGetsChandlersUserOnlyOnceAKafkaUserNeedsIt(Team team, @TempDir Path folder)
      throws Exception {
    var imported = moveIn(team, make(team, folder, "kafka.tf"), folder);
    var secret = "billing-kafkauser";
    var administrator = team.prefix() + "events-chandler-admin";
    team.clients(secret).createTopic("invoices");

    edit(imported, "billing", it -> it.remove("passwordSecret"));
    team.annotate("KafkaUser", "billing", Annotations.ROTATE, "once");
    eventually().until(() -> !team.secret(secret).containsValue(Specimen.OLD_PASSWORD));
    team.clients(secret).createTopic("invoices-rotated");
    assertThat(team.rig().writes(administrator)).isEmpty();

    edit(
        imported,
        "billing",
        it -> {
          it.remove("passwordSecret");
          it.putArray("topics").addObject().put("prefix", "invoices").put("level", "ReadWrite");
        });
    team.await("KafkaUser", "billing", Reason.AwaitingApproval);
    team.approve("KafkaUser", "billing");
    team.clients(secret).produce("invoices", "paid");
    assertThat(team.rig().writes(administrator)).contains("CreateSecret");
    team.assertNoDrift("KafkaCluster", team.prefix() + "events");
  }

  @Test
  @Thorough
  void anExportIsImportedAsTheSameSpec(Team team, @TempDir Path folder) throws IOException {
    var specs =
        Map.of(
            "Database",
            "engine: mysql, storageGiB: 50, maxStorageGiB: 100, multiAz: false, databaseName: shop, username: owner, parameters: {long_query_time: '2'}, rebootParameters: {performance_schema: '1'}, backupWindow: '01:00-02:00', monitoringIntervalSeconds: 60, finalSnapshot: false, tags: {team: shop}, overrides: {port: 3307, enabled_cloudwatch_logs_exports: [error]}",
            "Cache",
            "shards: 2, parameters: {maxmemory-policy: allkeys-lru}, applyImmediately: true, overrides: {multi_az_enabled: false}",
            "KafkaCluster",
            "serverProperties: {log.retention.hours: '72'}, logRetentionDays: 7, overrides: {enhanced_monitoring: PER_BROKER}");
    team.declareAccount("adoptable: [{name: '*', namespaces: {}}]");
    specs.forEach(
        (kind, spec) ->
            team.declare(kind, "a", "{account: " + team.namespace() + ", " + spec + "}"));
    var states = new ArrayList<String>();
    for (var kind : specs.keySet()) {
      team.awaitReady(kind, "a");
      team.chandler("", "export", kind + "/a", "--out", folder.resolve(kind).toString()).ok();
      states.add(folder.resolve(kind).resolve("terraform.tfstate").toString());
    }
    int before = team.rig().writes(team.prefix()).size();

    var imported = Imported.from(team, folder.resolve("new"), states.toArray(String[]::new));

    assertThat(imported.read("report.txt")).doesNotContain("not moved");
    assertThat(imported.manifests()).hasSameSizeAs(specs.keySet());
    for (var manifest : imported.manifests()) {
      var kind = manifest.path("kind").asText();
      var original = withDefaults(kind, team.object(kind, "a").require().getSpec());
      var spec = withDefaults(kind, manifest.get("spec"));
      if (spec.has("passwordSecret")) {
        team.createSecret(
            spec.get("passwordSecret").asText(),
            Map.of("password", team.secret(Api.filesSecret(kind, "a")).get("password")));
      }
      spec.remove(List.of("name", "adopt", "passwordSecret"));
      dropWhatWasChosen(original, spec);
      assertThat(spec).isEqualTo(original);
      team.delete(kind, "a");
    }
    imported.adopt();
    assertThat(team.rig().writes(team.prefix()).stream().skip(before)).isEmpty();
  }

  /** Applies one of the configurations in {@code servers/}. */
  private static OldEstate make(Team team, Path folder, String configuration) throws IOException {
    var network = team.rig().network();
    var locals =
        Map.of(
            "prefix", team.prefix(),
            "password", Specimen.OLD_PASSWORD,
            "vpc", network.vpcId(),
            "subnets", network.subnetIds(),
            "groups", network.clientSecurityGroupIds());
    var old = new OldEstate(team, folder.resolve("old"));
    old.write("locals.tf.json", Json.write(Map.of("locals", locals)));
    old.write(
        configuration,
        Resources.toString(Resources.getResource("servers/" + configuration), UTF_8));
    old.apply();
    return old;
  }

  private static Imported moveIn(Team team, OldEstate old, Path folder) throws IOException {
    int before = team.rig().writes(team.prefix()).size();
    var imported = Imported.from(team, folder.resolve("new"), old.state().toString());
    imported.declareAccount();
    imported.applySecrets();
    imported.assertPlanOnlyAdopts();
    imported.adopt();
    for (var each : imported.manifests()) {
      team.assertNoDrift(each.path("kind").asText(), each.at("/metadata/name").asText());
    }
    assertThat(team.rig().writes(team.prefix()).stream().skip(before))
        .isNotEmpty()
        .allMatch(it -> it.matches(TAGGING));
    return imported;
  }

  /** Applies the imported manifest whose name has this ending, with a change to its spec. */
  private static void edit(Imported imported, String ending, Consumer<ObjectNode> change) {
    var manifest =
        imported.manifests().stream()
            .filter(it -> it.at("/metadata/name").asText().endsWith(ending))
            .collect(MoreCollectors.onlyElement());
    change.accept(manifest.withObjectProperty("spec"));
    imported.team().apply(manifest.toString());
  }

  private static ObjectNode withDefaults(String kind, Object spec) {
    return (ObjectNode)
        Json.read(Json.write(Json.convert(spec, AllKinds.OFFLINE.get(kind).specType())));
  }

  private static void dropWhatWasChosen(JsonNode original, JsonNode spec) {
    for (var path : Splitter.on(' ').split(CHOSEN)) {
      var parent = spec.at(("/" + path).replaceFirst("/[^/]*$", ""));
      if (original.at("/" + path).isMissingNode() && parent instanceof ObjectNode fields) {
        fields.remove(path.replaceFirst(".*/", ""));
      }
    }
  }
}
