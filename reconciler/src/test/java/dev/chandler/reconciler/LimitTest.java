package dev.chandler.reconciler;

import static dev.chandler.reconciler.memory.MemoryCluster.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.Status;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Preset's limits, and what a lowered one leaves alone. */
class LimitTest {
  private static final String DB = "Database/db";
  private static final String PRESET = "Preset/database.std";
  private static final Duration A_MINUTE = Duration.ofMinutes(1);

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  @BeforeEach
  void enforceThePreset() {
    limitStorageTo(1000);
    cluster.apply(
        "Account/default", MemoryCluster.ACCOUNT + ", presets: {Database: {default: std}}");
    cluster.settle();
  }

  private void limitStorageTo(int most) {
    cluster.apply(PRESET, "limits: {storageGiB: {max: %d}}".formatted(most));
    cluster.settle();
  }

  private String summaryAfter(String object, String fields) {
    cluster.apply(object, fields);
    cluster.settle();
    return cluster.summary(object);
  }

  private ScriptedCloud.Resource runPastTheLimit(String more) {
    var resource = cluster.provision(DB, "storageGiB: 800" + more);
    limitStorageTo(500);
    return resource;
  }

  @Test
  void aPlanAndAReconcileRefuseAlikeUntilTheLimitIsRaised() {
    var message = "spec.storageGiB: would be 2000, and Preset database.std allows at most 1000";

    assertThat(cluster.preview(DB, yaml("storageGiB: 2000")).error()).startsWith(message);
    assertThat(summaryAfter(DB, "storageGiB: 2000")).startsWith("OutsideLimit: " + message);
    assertThat(cloud.resources).isEmpty();

    limitStorageTo(2000);
    assertThat(cluster.summary(DB)).startsWith("Proven");
  }

  private void recipeWithShards(int shards) {
    cluster.apply(
        "Recipe/stream",
        "namespaces: {}, module: {}, type: v%1$d, values: {shards: %1$d}".formatted(shards));
    cluster.settle();
  }

  private void limitShardsTo(int most) {
    cluster.apply("Preset/resource.std", "limits: {inputs.shards: {max: %d}}".formatted(most));
    cluster.settle();
  }

  @Test
  void aPlanAndAReconcileRefuseARecipesDefaultAlike() {
    var spec = "preset: std, recipe: stream";
    var message =
        "spec.inputs.shards: would be 16, the Recipe's default, and Preset resource.std allows at most 4";
    recipeWithShards(16);
    limitShardsTo(4);

    assertThat(cluster.preview("Resource/a", yaml(spec)).error()).startsWith(message);
    assertThat(summaryAfter("Resource/a", spec)).startsWith("OutsideLimit: " + message);
    assertThat(cloud.resources).isEmpty();

    cluster.provision("Resource/a", spec + ", inputs: {shards: 4}");
    assertThat(summaryAfter("Resource/a", spec)).startsWith("OutsideLimit: " + message);
  }

  @Test
  void whatRunsKeepsARecipesDefaultButNoRevisionTakesItFurtherOut() {
    var spec = "preset: std, recipe: stream";
    recipeWithShards(16);
    limitShardsTo(16);
    var resource = cluster.provision("Resource/a", spec);

    limitShardsTo(4);
    assertThat(summaryAfter("Resource/a", spec + ", tags: {a: b}"))
        .startsWith("Proven")
        .contains("spec.inputs.shards is 16, the Recipe's default, although");

    recipeWithShards(32);
    assertThat(cluster.summary("Resource/a")).contains("would be 32", "It may keep the 16 that");
    assertThat(cluster.status("Resource/a").is(Status.AVAILABLE)).isTrue();
    assertThat(resource.settings).containsEntry(Status.REVISION, "v16");

    recipeWithShards(8);
    assertThat(cluster.summary("Resource/a")).startsWith("Proven");
    assertThat(resource.settings).containsEntry(Status.REVISION, "v8");
  }

  @Test
  void whatRunsMayKeepItsValueOrMoveTowardsALoweredLimit() {
    var resource = runPastTheLimit("");
    assertThat(cluster.summary(DB))
        .startsWith("Proven")
        .contains("spec.storageGiB is 800, although Preset database.std allows at most 500");
    assertThat(cluster.preview(DB, yaml("storageGiB: 800")).error()).isEmpty();

    assertThat(summaryAfter(DB, "storageGiB: 801"))
        .startsWith("OutsideLimit")
        .contains("It may keep the 800");
    assertThat(cluster.status(DB).is(Status.AVAILABLE)).isTrue();
    assertThat(summaryAfter(DB, "storageGiB: 600")).startsWith("Proven");
    assertThat(summaryAfter(DB, "storageGiB: 700")).startsWith("OutsideLimit");
    assertThat(resource.settings).containsEntry(ScriptedCloud.STORAGE, "600");
    assertThat(summaryAfter(DB, "storageGiB: 500")).startsWith("Proven").doesNotContain("Preset");
  }

  @Test
  void whatRunsKeepsItsEditsRepairsRotationRolloutsAndDeletion() {
    var resource = runPastTheLimit("");
    var password = cluster.secret(DB).get("password");

    cluster.provision(DB, "storageGiB: 800, tags: {a: b}, deletionPolicy: Delete");
    resource.settings.put("size", "changed");
    cluster.annotate(DB, Annotations.ROTATE, "1");
    cluster.apply(PRESET, "defaults: {backupRetentionDays: 9}, limits: {storageGiB: {max: 400}}");
    cluster.pass(MemoryCluster.DRIFT_INTERVAL.multipliedBy(2));

    assertThat(cluster.summary(DB)).startsWith("Proven");
    assertThat(cluster.summary(PRESET)).startsWith("Proven");
    assertThat(resource.settings)
        .containsEntry("size", "null")
        .containsEntry(ScriptedCloud.RETENTION, "9")
        .containsEntry("tags", "{}{a=b}");
    assertThat(cluster.secret(DB).get("password")).isNotEqualTo(password);

    cluster.delete(DB);
    cluster.settle();
    assertThat(cloud.resources).isEmpty();
  }

  @Test
  void aRefusedEditDoesNotStopRepairs() {
    var resource = runPastTheLimit("");
    cluster.apply(DB, "storageGiB: 900");
    resource.settings.put("size", "changed");
    cluster.pass(MemoryCluster.DRIFT_INTERVAL.multipliedBy(2));

    assertThat(resource.settings)
        .containsEntry("size", "null")
        .containsEntry(ScriptedCloud.STORAGE, "800");
  }

  @Test
  void aHeldEditIsNotYetSomethingThatRuns() {
    cluster.provision(DB, "storageGiB: 100");
    cluster.apply(PRESET, "allow: [backupRetentionDays], limits: {storageGiB: {max: 1000}}");
    assertThat(summaryAfter(DB, "storageGiB: 900, backupRetentionDays: 1"))
        .startsWith("AwaitingApproval");

    cluster.apply(PRESET, "allow: [backupRetentionDays], limits: {storageGiB: {max: 500}}");
    cluster.settle();
    assertThat(cluster.summary(DB)).startsWith("OutsideLimit");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatRunsIsFoundInTheCloudIfTheLedgerIsLostOrOld(boolean isLost) {
    cluster.provision(DB, "storageGiB: 100");
    var backup = cluster.ledgerStore.backup();
    runPastTheLimit("");

    cluster.ledgerStore.restore(isLost ? Map.of() : backup, cluster.ledgerOf(DB));
    assertThat(summaryAfter(DB, "storageGiB: 900")).startsWith("OutsideLimit");
    assertThat(summaryAfter(DB, "storageGiB: 800")).startsWith("Proven");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRebuiltClusterKeepsWhatRuns(boolean withLedgers) {
    runPastTheLimit("");
    var rebuilt = cluster.copy(withLedgers);
    rebuilt.settle();
    rebuilt.takeOver();
    rebuilt.pass(A_MINUTE);

    assertThat(rebuilt.summary(DB)).startsWith("Proven");
    assertThat(cloud.resources).hasSize(1);
  }

  @Test
  void neitherAForgedStatusNorADestroyedResourceCountsAsRunning() {
    runPastTheLimit(", deletionPolicy: Delete");
    var status = cluster.status(DB);
    cluster.delete(DB);
    cluster.settle();

    cluster.apply(DB, "storageGiB: 800");
    cluster.setStatus(DB, status);
    cluster.settle();
    assertThat(cluster.summary(DB)).startsWith("OutsideLimit");
    assertThat(cloud.resources).isEmpty();
  }

  @Test
  void anAdoptedResourceKeepsWhatItHasAndGetsNoMore() {
    var adopts = "name: old, adopt: true, passwordSecret: login";
    cluster.setSecret("login", Map.of("password", "password1"));
    var resource =
        cloud.create(
            "old",
            Map.of(
                ScriptedCloud.STORAGE,
                "5000",
                ScriptedCloud.ENGINE,
                "postgres",
                ScriptedCloud.RETENTION,
                "7"));

    resource.passwords.add("password1");

    assertThat(summaryAfter(DB, adopts + ", storageGiB: 6000")).startsWith("OutsideLimit");
    assertThat(summaryAfter(DB, adopts)).startsWith("AwaitingApproval");
    cluster.approve(DB);
    cluster.settle();
    assertThat(cluster.summary(DB)).startsWith("Proven").contains("spec.storageGiB is 5000");
  }

  @Test
  void aMoveKeepsWhatRunsAndGainsNothing() {
    runPastTheLimit("");
    var moved = "Database/billing/db";
    cluster.createNamespace("billing");
    cluster.annotate(DB, Annotations.MOVE_TO, "billing/db");
    cluster.apply(moved, "storageGiB: 900");
    cluster.annotate(moved, Annotations.MOVED_FROM, "shop/db");
    cluster.settle();

    assertThat(cluster.summary(moved)).startsWith("OutsideLimit");
    assertThat(summaryAfter(moved, "storageGiB: 800")).startsWith("Proven");
  }

  @Test
  void neitherADeletionNorAPurgeTakesAValueThatALimitRefuses() {
    cluster.apply(PRESET, "limits: {finalSnapshot: {choices: [true]}}");
    cluster.provision(DB, "deletionPolicy: Delete");
    cluster.provision("Database/kept", "");
    cluster.apply(DB, "deletionPolicy: Delete, finalSnapshot: false");
    cluster.delete(DB);
    cluster.delete("Database/kept");
    cluster.settle();

    assertThat(cloud.resources).hasSize(1);
    assertThat(cloud.removedWithNoSnapshot).isEmpty();
    assertThat(
            cluster
                .cleanUp(
                    CleanupRequest.Operation.Purge,
                    "Database/kept",
                    "fields: {finalSnapshot: false}")
                .message())
        .contains("spec.finalSnapshot: would be false");
  }

  @Test
  void maintenanceGrantsNoAccessThatALimitRefuses() {
    cluster.apply("Preset/identity.std", "limits: {'access[].bucket': {choices: [a]}}");
    cluster.provision("Bucket/a", "");
    cluster.provision("Bucket/b", "");
    var role = cluster.provision("Identity/i", "preset: std, access: [{bucket: a, level: Read}]");

    assertThat(summaryAfter("Identity/i", "preset: std, access: [{bucket: b, level: Read}]"))
        .startsWith("OutsideLimit: spec.access[0].bucket");
    assertThat(role.settings).containsEntry("access", "a");
  }
}
