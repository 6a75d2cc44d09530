package dev.chandler.reconciler.history;

import static dev.chandler.api.CleanupRequest.Operation.Forget;
import static dev.chandler.api.CleanupRequest.Operation.Purge;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryEntry.Field;
import dev.chandler.core.Json;
import dev.chandler.reconciler.memory.Faults;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a history says of each kind of change. */
class HistoryTest {
  private static final String BUCKET = "Bucket/a";
  private static final String DATABASE = "Database/a";
  private static final String CREATED = "Create Applied by ann: create";

  private final MemoryCluster cluster = as("ann", MemoryCluster.withAccount());
  private final ScriptedCloud cloud = cluster.world.cloud;

  static MemoryCluster as(String user, MemoryCluster cluster) {
    cluster.actAs(user);
    return cluster;
  }

  static List<String> lines(MemoryCluster cluster, String object) {
    return cluster.history(object).stream().map(HistoryTest::line).toList();
  }

  private List<String> lines(String object) {
    return lines(cluster, object);
  }

  static String line(HistoryEntry entry) {
    var verbs = entry.actions().stream().map(HistoryEntry.Action::verb).limit(1).collect(joining());
    return entry.event()
        + " "
        + entry.result()
        + (entry.askedBy().isEmpty() ? "" : " by " + String.join("+", entry.askedBy()))
        + entry.through().stream()
            .map(it -> " through " + it.object() + it.changedBy())
            .collect(joining())
        + entry.approvals().stream().map(it -> " approved by " + it.by()).collect(joining())
        + (verbs.isEmpty() ? "" : ": " + verbs);
  }

  private static void assertAfterAnyFault(
      Consumer<MemoryCluster> arrange, String object, String... expected) {
    MemoryCluster.withAFaultAtEachWrite(
        it -> arrange.accept(as("ann", it)),
        it -> assertThat(lines(it, object)).containsExactly(expected));
  }

  @Test
  void anEditIsOneEntryFromItsHoldToItsEndWithAnAuditLineForEachStep() {
    cluster.provision(BUCKET, "");
    as("bob", cluster).apply(BUCKET, "versioning: false");
    cluster.pass(Duration.ofHours(1));
    var plan = cluster.status(BUCKET).plan().id();
    assertThat(lines(BUCKET)).containsExactly(CREATED, "Edit Held by bob");
    assertThat(cluster.history(BUCKET).getLast().held().id()).isEqualTo(plan);

    as("cat", cluster).approve(BUCKET);
    cluster.settle();

    var edit = cluster.history(BUCKET).getLast();
    assertThat(lines(BUCKET))
        .containsExactly(CREATED, "Edit Applied by bob approved by cat: update");
    assertThat(edit.time()).isEqualTo("2030-01-01T00:00:00Z");
    assertThat(edit.ended()).isEqualTo("2030-01-01T01:00:00Z");
    assertThat(edit.changes()).containsExactly(new Field("spec.versioning", "", "false"));
    assertThat(edit.actions().getFirst().fields())
        .containsExactly(new Field("retention", "1", "0"));
    assertThat(edit.approvals()).containsExactly(new HistoryEntry.Approval(plan, "cat"));
    assertThat(cluster.audit)
        .filteredOn(it -> it.id().equals(edit.id()))
        .extracting(it -> it.result().name())
        .containsExactly("Held", "Pending", "Applied");
  }

  @Test
  void aCreationTakesTwoWritesAndAnUnchangedObjectNone() {
    cluster.settle();
    int writes = cluster.historyStore.writes;
    cluster.provision(BUCKET, "");
    assertThat(cluster.historyStore.writes).isEqualTo(writes + 2);

    int reads = cluster.historyStore.reads;
    cluster.pass(Duration.ofHours(1));
    assertThat(cluster.historyStore.reads).isEqualTo(reads);
    cluster.restart();
    cluster.check(BUCKET);
    assertThat(cluster.historyStore.writes).isEqualTo(writes + 2);
  }

  @Test
  void refusalsAndFailuresAreRecordedOnceHoweverOftenTheyAreRetried() {
    cluster.provision(BUCKET, "");
    cluster.apply(BUCKET, "tags: {invalid: x}");
    cluster.settle();
    cloud.denied.add(cluster.status(BUCKET).name());
    cluster.apply(BUCKET, "tags: {team: x}");
    cluster.settle();
    int writes = cluster.historyStore.writes;

    cluster.pass(Duration.ofHours(1));
    cluster.restart();
    cluster.check(BUCKET);

    assertThat(cluster.historyStore.writes).isEqualTo(writes);
    assertThat(lines(BUCKET))
        .containsExactly(CREATED, "Edit Refused by ann", "Edit Failed by ann: update");
    assertThat(cluster.history(BUCKET).get(1).message()).contains("spec.tags.invalid");
    assertThat(cluster.history(BUCKET).get(2).message()).startsWith("CloudRefused: Access to");
  }

  @Test
  void editsThatAreSeenAsOneNameAllTheirAuthorsAndNeverGuess() {
    cluster.provision(BUCKET, "");
    as("bob", cluster).apply(BUCKET, "tags: {a: x}");
    as("cat", cluster).provision(BUCKET, "tags: {a: x, b: x}");
    as(null, cluster).provision(BUCKET, "tags: {a: y}");
    as("bob", cluster).apply(BUCKET, "deletionPolicy: Delete");
    as("cat", cluster).delete(BUCKET);
    cluster.settle();

    assertThat(lines(BUCKET))
        .containsExactly(
            CREATED,
            "Edit Applied by bob+cat: update",
            "Edit Applied by (unknown): update",
            "Edit Unfinished by bob",
            "Delete Applied by cat: delete");
  }

  @Test
  void aDeletionThatWasRefusedEarlierDoesNotNameTheDeleter() {
    cluster.provision(BUCKET, "");
    var key = cluster.historyStore.all().getLast().key();
    cluster.histories.deleting(
        key, cluster.find(BUCKET).orElseThrow().getMetadata().getUid(), "bob");
    cluster.pass(Duration.ofMinutes(1));

    as(null, cluster).delete(BUCKET);
    cluster.settle();

    assertThat(lines(BUCKET)).containsExactly(CREATED, "Delete Retained by (unknown)");
  }

  @Test
  void aCreationIsRecordedOnceWhicheverWriteGoesWrong() {
    assertAfterAnyFault(it -> it.apply(DATABASE, ""), DATABASE, CREATED);
  }

  @Test
  void soIsAnApproval() {
    assertAfterAnyFault(
        it -> {
          it.provision(BUCKET, "");
          it.apply(BUCKET, "versioning: false");
          it.settle();
          as("cat", it).approve(BUCKET);
        },
        BUCKET,
        CREATED,
        "Edit Applied by ann approved by cat: update");
  }

  @Test
  void soIsARepair() {
    assertAfterAnyFault(
        it -> {
          it.provision(BUCKET, "").settings.put("tags", "by hand");
          it.annotate(BUCKET, Annotations.RECONCILE, "1");
        },
        BUCKET,
        CREATED,
        "Drift Applied: update");
  }

  @Test
  void soIsARotation() {
    assertAfterAnyFault(
        it -> {
          it.provision("Cache/a", "rotationGrace: 1s");
          as("bob", it).annotate("Cache/a", Annotations.ROTATE, "a\nb");
        },
        "Cache/a",
        CREATED,
        "Rotate Applied by bob: update");
  }

  @Test
  void soIsADeletion() {
    assertAfterAnyFault(
        it -> {
          it.provision(BUCKET, "deletionPolicy: Delete");
          as("bob", it).delete(BUCKET);
        },
        BUCKET,
        CREATED,
        "Delete Applied by bob: delete");
  }

  @Test
  void soIsAMoveWhichTakesTheHistoryAlong() {
    assertAfterAnyFault(
        it -> {
          it.createNamespace("billing");
          it.provision(BUCKET, "deletionPolicy: Delete");
          it.delete(BUCKET);
          it.settle();
          it.provision(BUCKET, "");
          as("bob", it).annotate(BUCKET, Annotations.MOVE_TO, "billing/b");
          as("cat", it).apply("Bucket/billing/b", "");
          it.annotate("Bucket/billing/b", Annotations.MOVED_FROM, "shop/a");
        },
        "Bucket/billing/b",
        CREATED,
        "Move Applied by cat through Bucket shop/a[bob]: update");
  }

  static void rename(MemoryCluster cluster) {
    cluster.annotate(BUCKET, Annotations.MOVE_TO, "b");
    cluster.apply("Bucket/b", "");
    cluster.annotate("Bucket/b", Annotations.MOVED_FROM, "a");
    cluster.pass(Duration.ofHours(1));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOldManifestThatIsAppliedAgainMovesNothing(boolean wentBeforeTheHandover) {
    cluster.provision(BUCKET, "");
    as("bob", cluster).annotate(BUCKET, Annotations.MOVE_TO, "b");
    if (wentBeforeTheHandover) {
      cluster.delete(BUCKET);
      cluster.settle();
    }
    cluster.apply("Bucket/b", "");
    cluster.annotate("Bucket/b", Annotations.MOVED_FROM, "a");
    cluster.pass(Duration.ofHours(1));
    cluster.find(BUCKET).ifPresent(_ -> cluster.delete(BUCKET));
    cluster.settle();

    as("cat", cluster).apply(BUCKET, "");
    cluster.settle();
    cluster.annotate(BUCKET, Annotations.MOVE_TO, "b");
    cluster.pass(Duration.ofHours(1));

    assertThat(lines(BUCKET))
        .filteredOn(it -> it.startsWith("Move"))
        .isEqualTo(wentBeforeTheHandover ? List.of() : List.of("Move Applied by bob"));
  }

  @Test
  void aNameThatIsUsedForAnotherResourceMayMoveAgain() {
    cluster.provision(BUCKET, "");
    rename(cluster);
    cluster.delete(BUCKET);
    cluster.settle();
    cluster.cleanUp(Forget, BUCKET, "");
    cluster.provision(BUCKET, "name: another");
    as("bob", cluster).annotate(BUCKET, Annotations.MOVE_TO, "c");
    cluster.apply("Bucket/c", "name: another");
    cluster.annotate("Bucket/c", Annotations.MOVED_FROM, "a");
    cluster.pass(Duration.ofHours(1));

    assertThat(lines(BUCKET)).containsSubsequence("Move Applied by ann", "Move Applied by bob");
  }

  @Test
  void differencesWithTheSameHashCodeAreStillNews() {
    var resource = cluster.provision(BUCKET, "");
    cluster.provision(BUCKET, "drift: Report");
    for (var tags : List.of("Aa", "BB")) {
      resource.settings.put("tags", tags);
      cluster.check(BUCKET);
    }

    assertThat(lines(BUCKET)).endsWith("Drift Reported", "Drift Reported");
  }

  @Test
  void aNameThatHasMovedKeepsItsHistory() {
    cluster.provision(BUCKET, "");
    rename(as("bob", cluster));
    cluster.delete(BUCKET);
    cluster.settle();

    assertThat(lines(BUCKET))
        .containsExactly(CREATED, "Move Applied by bob", "Delete Retained by bob");
  }

  @Test
  void aChangeThroughAPresetNamesWhoeverMadeThatChange() {
    cluster.apply("Preset/bucket.plain", "defaults: {tags: {a: x}}");
    cluster.provision(BUCKET, "preset: plain");
    as("bob", cluster).apply("Preset/bucket.plain", "defaults: {tags: {a: y}}");
    cluster.reconcile(cluster.key("Preset/bucket.plain"));
    as("cat", cluster).apply("Preset/bucket.plain", "defaults: {tags: {a: y}}, allow: []");
    cluster.reconcile(cluster.key("Preset/bucket.plain"));
    cluster.settle();
    as("dan", cluster).apply("Preset/bucket.plain", "defaults: {tags: {a: y}, versioning: false}");
    cluster.settle();
    cluster.apply("Preset/bucket.plain", "defaults: {tags: {a: y}}");
    cluster.settle();

    assertThat(lines(BUCKET))
        .containsExactly(
            CREATED,
            "Follow Applied through Preset bucket.plain[bob]: update",
            "Follow Held through Preset bucket.plain[dan]");
    assertThat(cluster.history(BUCKET).get(1).changes())
        .containsExactly(new Field("spec.tags.a", "\"x\"", "\"y\""));
  }

  @Test
  void soDoesOneThroughAnAccountOrARecipeAndOneThatChangesNothingHasNoEntry() {
    var recipe = "module: {files: {main.tf: ''}}, namespaces: {}, type: ";
    cluster.apply("Recipe/r", recipe + "one");
    cluster.provision("Resource/a", "recipe: r");
    as("bob", cluster).apply("Account/default", MemoryCluster.ACCOUNT + ", tags: {a: x}");
    cluster.settle();
    as("cat", cluster)
        .apply("Account/default", MemoryCluster.ACCOUNT + ", tags: {a: x}, namePrefix: other");
    cluster.settle();
    as("dan", cluster).apply("Recipe/r", recipe + "two");
    cluster.settle();

    assertThat(lines("Resource/a"))
        .containsExactly(
            CREATED,
            "Follow Applied through Account default[bob]: update",
            "Follow Applied through Recipe r[dan]: update");
    assertThat(lines("Recipe/r")).containsExactly("Create Applied by ann", "Edit Applied by dan");
  }

  @Test
  void anOwnersChangeNamesTheObjectThatAskedForALink() {
    cluster.provision("Topic/t", "");
    cluster.provision("Queue/q", "subscriptions: [{topic: t}]");

    assertThat(lines("Topic/t"))
        .containsExactly(CREATED, "Follow Applied through Queue shop/q[]: update");
  }

  @Test
  void driftIsRecordedBesideAHeldEditAndIsNotItsAuthorsDoing() {
    var resource = cluster.provision(BUCKET, "");
    cluster.apply(BUCKET, "versioning: false");
    cluster.settle();
    resource.settings.put("tags", "by hand");
    cluster.pass(Duration.ofHours(1));

    assertThat(lines(BUCKET)).containsExactly(CREATED, "Edit Held by ann", "Drift Applied: update");
  }

  @Test
  void aRepairThatLosesDataIsHeldAndApproved() {
    cluster.provision(BUCKET, "").settings.put(ScriptedCloud.RETENTION, "9");
    cluster.pass(Duration.ofHours(1));
    assertThat(lines(BUCKET)).containsExactly(CREATED, "Drift Held");

    as("cat", cluster).approve(BUCKET);
    cluster.settle();
    assertThat(lines(BUCKET)).containsExactly(CREATED, "Drift Applied approved by cat: update");
  }

  @Test
  void reportedDriftIsRecordedWhenItIsNews() {
    var resource = cluster.provision(BUCKET, "");
    cluster.provision(BUCKET, "drift: Report");
    resource.settings.put("tags", "by hand");
    cluster.pass(Duration.ofHours(1));
    cluster.restart();
    cluster.pass(Duration.ofHours(1));

    assertThat(lines(BUCKET)).containsExactly(CREATED, "Edit Reported by ann", "Drift Reported");
    assertThat(cluster.history(BUCKET).getLast().differences().getFirst()).contains("by hand");
  }

  @Test
  void aScheduledRotationIsNobodysAlthoughAnEarlierOneWasAsked() {
    cluster.provision(DATABASE, "rotateEvery: 1h");
    cluster.annotate(DATABASE, Annotations.ROTATE, "1");
    cluster.pass(Duration.ofMinutes(90));

    assertThat(lines(DATABASE))
        .containsExactly(CREATED, "Rotate Applied by ann: update", "Rotate Applied: update");
    assertThat(cluster.history(DATABASE).getLast().message()).isEqualTo("On schedule");
  }

  @Test
  void anAdoptionSaysWhoApprovedIt() {
    cloud.create("legacy", Map.of());
    cluster.apply(BUCKET, "name: legacy, adopt: true");
    cluster.settle();
    as("cat", cluster).approve(BUCKET);
    cluster.settle();

    assertThat(lines(BUCKET)).containsExactly("Adopt Applied by ann approved by cat: adopt");
  }

  @ParameterizedTest
  @EnumSource
  void aPurgeIsRecordedOnceWhicheverWriteGoesWrong(Faults.Effect effect) {
    for (int goodWrites = 0; ; goodWrites++) {
      var each = as("ann", MemoryCluster.withAccount());
      var approval = retain(each, Purge);
      each.world.faults.after(goodWrites, effect);
      as("cat", each).cleanUp(Purge, BUCKET, approval);

      assertThat(lines(each, BUCKET))
          .as("after %d writes", goodWrites)
          .containsExactly(
              CREATED, "Delete Retained by ann", "Purge Applied by cat approved by cat: delete");
      if (each.world.faults.isPending()) {
        break;
      }
    }
  }

  @Test
  void soIsForgetting() {
    cluster.provision(BUCKET, "");
    cluster.delete(BUCKET);
    cluster.settle();
    as("cat", cluster).cleanUp(Forget, BUCKET, "");

    assertThat(lines(BUCKET)).last().isEqualTo("Forget Applied by cat: forget");
  }

  private static String retain(MemoryCluster cluster, CleanupRequest.Operation operation) {
    cluster.provision(BUCKET, "");
    cluster.delete(BUCKET);
    cluster.settle();
    return "approve: '" + cluster.cleanUp(operation, BUCKET, "").planId() + "'";
  }

  @Test
  void noSecretIsStoredOrLoggedAndAChangeToOneIsStillSeen() {
    cluster.apply(
        "Recipe/r",
        "module: {files: {main.tf: hunter2-a}}, values: {v: hunter2-b}, namespaces: {}, type: one");
    var spec = "recipe: r, secret: {template: {url: hunter2-c}}, inputs: {list: [{v: hunter2-%s}]}";
    cluster.provision("Resource/a", spec.formatted("d"));
    cluster.provision("Resource/a", spec.formatted("e"));
    cluster.setSecret("login", Map.of("password", "hunter2supplied"));
    cluster.provision(DATABASE, "parameters: {ldap_password: hunter2-f}");
    var generated = cluster.secret(DATABASE).get("password");
    cluster.provision(DATABASE, "passwordSecret: login");

    assertThat(Json.write(List.of(cluster.historyStore.all(), cluster.audit)))
        .doesNotContain("hunter2", generated);
    assertThat(cluster.history("Resource/a").getLast().changes())
        .containsExactly(new Field("spec.inputs.list[0].v", "(sensitive)", "(sensitive)"));
    assertThat(cluster.history(DATABASE).getLast().message()).endsWith("Secret login");
  }

  @Test
  void aStoreThatFailsStopsNothingAndCatchesUp() {
    cluster.historyStore.refusesWrites = true;
    cluster.provision(BUCKET, "");
    cluster.provision(BUCKET, "tags: {a: x}");
    assertThat(cluster.audit).extracting(HistoryTest::line).containsOnlyOnce(CREATED);

    cluster.historyStore.refusesWrites = false;
    cluster.pass(Duration.ofMinutes(1));
    assertThat(lines(BUCKET)).containsExactly(CREATED, "Edit Applied by ann: update");

    cluster.historyStore.refusesReads = _ -> true;
    cluster.provision(BUCKET, "deletionPolicy: Delete");
    cluster.delete(BUCKET);
    cluster.settle();
    assertThat(cloud.resources).isEmpty();
    assertThat(cluster.find(BUCKET)).isEmpty();
  }
}
