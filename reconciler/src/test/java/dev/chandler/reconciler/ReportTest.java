package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.Status;
import dev.chandler.reconciler.memory.Faults;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Objects with {@code spec.drift: Report}. */
class ReportTest {
  private static final String BUCKET = "Bucket/old";
  private static final String ROLE = "Identity/app";
  private static final String DATABASE = "Database/db";
  private static final String ADOPTING = "name: legacy, adopt: true";
  private static final String WATCHING = ADOPTING + ", drift: Report";
  private static final String READER = "access: [{bucket: old, level: Read}]";

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  private static ScriptedCloud.Resource legacy(MemoryCluster cluster) {
    return cluster.world.cloud.create(
        "legacy", Map.of(ScriptedCloud.RETENTION, "1", "tags", "{}{}"));
  }

  private void bind(String object, String spec) {
    cluster.apply(object, spec);
    cluster.settle();
    cluster.approve(object);
    cluster.settle();
  }

  private void edit(String object, String spec) {
    cluster.apply(object, spec);
    cluster.settle();
  }

  private String access() {
    return cluster.resource(ROLE).settings.get("access");
  }

  @Test
  void anothersResourceIsBoundAfterOneApprovalAndNeverWritten() {
    var resource = legacy(cluster);
    cluster.settle();
    var plan = cluster.preview(BUCKET, MemoryCluster.yaml(WATCHING + ", versioning: false"));
    edit(BUCKET, WATCHING + ", versioning: false");

    assertThat(cluster.summary(BUCKET)).startsWith("AwaitingApproval: The plan would bind legacy");
    assertThat(cluster.status(BUCKET).plan().id()).isEqualTo(plan.id());
    assertThat(plan.actions()).extracting(PlanRequest.PlannedAction::verb).containsExactly("bind");
    assertThat(plan.note()).contains("legacy: retention is 1, and the spec has 0");
    assertThat(cluster.status(BUCKET).differences())
        .containsExactly("legacy: retention is 1, and the spec has 0");
    assertThat(cluster.secret(BUCKET)).isNull();

    cluster.approve(BUCKET);
    cluster.settle();
    assertThat(cluster.summary(BUCKET)).startsWith("Drifted");
    assertThat(cluster.status(BUCKET).is(Status.READY)).isTrue();
    assertThat(cluster.secret(BUCKET)).containsEntry("name", "legacy");

    resource.settings.put(ScriptedCloud.RETENTION, "0");
    cluster.pass(Duration.ofDays(1));
    assertThat(cluster.summary(BUCKET)).startsWith("Proven").contains("matches its spec");
    assertThat(cluster.status(BUCKET).differences()).isEmpty();
    assertThat(cluster.events).filteredOn(it -> it.contains(" Drifted: ")).hasSize(1);
    assertThat(cluster.preview(BUCKET, cluster.spec(BUCKET)).actions()).isEmpty();
    assertThat(cloud.writes).isEmpty();
  }

  @Test
  void aBindingTakesOneApprovalWhicheverWriteGoesWrong() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          legacy(it);
          it.apply(BUCKET, WATCHING);
          it.settle();
          it.approve(BUCKET);
        },
        it -> {
          assertThat(it.summary(BUCKET)).startsWith("Proven");
          assertThat(it.world.cloud.writes).isEmpty();
        });
  }

  @Test
  void anUnchangedObjectWritesNothingAtADriftCheck() {
    legacy(cluster);
    bind(BUCKET, WATCHING + ", versioning: false");
    int writes = cluster.world.faults.writes();

    cluster.pass(Duration.ofHours(1));

    assertThat(cluster.world.faults.writes()).isEqualTo(writes);
  }

  @Test
  void repairThenNeedsTheAdoptionsOwnApprovalAndKeepsTheSecretMeanwhile() {
    var resource = legacy(cluster);
    bind(BUCKET, WATCHING);

    edit(BUCKET, ADOPTING);
    assertThat(cluster.summary(BUCKET)).startsWith("AwaitingApproval: The plan would adopt");
    assertThat(cluster.status(BUCKET).is(Status.AVAILABLE)).isTrue();
    assertThat(cloud.writes).isEmpty();

    cluster.approve(BUCKET);
    cluster.settle();
    assertThat(cloud.verbs()).containsExactly(Verb.ADOPT);
    assertThat(resource.owner).isNotNull();
    edit("Account/default", MemoryCluster.ACCOUNT.replace("'*'", "other"));
    assertThat(cluster.summary(BUCKET)).startsWith("Proven");
  }

  @Test
  void aResourceThatChandlerMadeIsLeftAloneUntilRepairComesBack() {
    var resource = cluster.provision(DATABASE, "rotateEvery: 30m");
    var secret = cluster.secret(DATABASE);
    cloud.writes.clear();
    resource.settings.put("tags", "by hand");

    edit(DATABASE, "rotateEvery: 30m, drift: Report, instanceClass: large");
    cluster.annotate(DATABASE, Annotations.ROTATE, "1");
    cluster.pass(Duration.ofHours(2));
    assertThat(cluster.summary(DATABASE)).startsWith("Drifted");
    assertThat(cluster.status(DATABASE).differences()).hasSize(2);
    assertThat(cluster.secret(DATABASE)).isEqualTo(secret);
    assertThat(cloud.writes).isEmpty();

    edit(DATABASE, "");
    assertThat(cluster.summary(DATABASE)).startsWith("Proven");
    assertThat(cluster.status(DATABASE).differences()).isEmpty();
    assertThat(resource.settings).doesNotContainValue("by hand");
  }

  @Test
  void aRefusedPasswordIsNotResetAndASuppliedOneIsOnlyTried() {
    var resource = cluster.provision(DATABASE, "");
    cloud.writes.clear();
    edit(DATABASE, "drift: Report");
    resource.passwords.replaceAll(_ -> "SetByTerraform");

    cluster.check(DATABASE);
    assertThat(cluster.summary(DATABASE)).startsWith("LoginRefused");
    assertThat(cluster.status(DATABASE).is(Status.AVAILABLE)).isFalse();

    cluster.setSecret("given", Map.of("password", "SetByTerraform"));
    edit(DATABASE, "drift: Report, passwordSecret: given");
    assertThat(cluster.status(DATABASE).is(Status.READY)).isTrue();
    assertThat(cluster.secret(DATABASE)).containsEntry("password", "SetByTerraform");

    cluster.setSecret("given", Map.of("password", "NotSetAnywhere"));
    cluster.settle();
    assertThat(cluster.secret(DATABASE)).containsEntry("password", "SetByTerraform");
    assertThat(cluster.status(DATABASE).differences().toString()).contains("passwordSecret");
    assertThat(cloud.writes).isEmpty();
  }

  @Test
  void aRotationThatWasCutShortLeavesAPasswordThatWorks() {
    for (int goodWrites = 0; goodWrites < 12; goodWrites++) {
      var each = MemoryCluster.withAccount();
      var resource = each.provision(DATABASE, "");
      each.annotate(DATABASE, Annotations.ROTATE, "1");
      each.world.faults.after(goodWrites, Faults.Effect.KILL);
      each.reconcile(each.key(DATABASE));
      each.world.faults.clear();
      each.world.cloud.writes.clear();

      each.apply(DATABASE, "drift: Report");
      each.settle();

      assertThat(each.status(DATABASE).is(Status.READY)).as(each.summary(DATABASE)).isTrue();
      assertThat(resource.passwords).contains(each.secret(DATABASE).get("password"));
      assertThat(each.world.cloud.writes).isEmpty();
    }
  }

  @Test
  void nothingIsCreatedAndAnotherObjectsResourceIsNeverBound() {
    edit("Bucket/new", "drift: Report");
    assertThat(cluster.summary("Bucket/new")).startsWith("Unusable").contains("creates nothing");

    cluster.provision("Bucket/owner", "name: legacy");
    edit(BUCKET, WATCHING);
    assertThat(cluster.summary(BUCKET)).startsWith("NameTaken");
    assertThat(cluster.status(BUCKET).differences()).isEmpty();
    assertThat(cloud.verbs()).containsExactly(Verb.CREATE);
  }

  @Test
  void aBindingEndsWithItsResourceItsTagItsPermissionOrItsObject() {
    List<Consumer<MemoryCluster>> endings =
        List.of(
            it -> it.world.cloud.resources.remove("legacy"),
            it -> it.world.cloud.resources.get("legacy").owner = "another",
            it -> it.apply("Account/default", MemoryCluster.ACCOUNT.replace("'*'", "other")),
            it -> {
              it.apply(BUCKET, WATCHING + ", suspend: true");
              it.apply("Account/default", MemoryCluster.ACCOUNT.replace("'*'", "other"));
            },
            it -> it.delete(BUCKET));
    for (var ending : endings) {
      var each = MemoryCluster.withAccount();
      legacy(each);
      each.apply(BUCKET, WATCHING + ", deletionPolicy: Delete");
      each.settle();
      each.approve(BUCKET);
      assertThat(each.provision(ROLE, READER).settings).containsEntry("access", "old");

      ending.accept(each);
      each.pass(MemoryCluster.DRIFT_INTERVAL);

      assertThat(each.find(BUCKET).filter(it -> it.status().is(Status.AVAILABLE))).isEmpty();
      assertThat(each.resource(ROLE).settings).containsEntry("access", "");
      assertThat(each.world.cloud.writes).noneMatch(it -> it.name().equals("legacy"));
    }
  }

  @Test
  void aStateIsBoundByItsOwnApprovalAndOnlyWhileEachOfItsNamesIsGranted() {
    var module = "Resource/module";
    var spec = WATCHING + ", recipe: r, stateSecret: {key: k, name: ";
    legacy(cluster);
    cluster.apply("Recipe/r", "type: one, namespaces: {}, module: {}");
    bind(module, spec + "first}");

    edit(module, spec + "second}");
    assertThat(cluster.summary(module)).startsWith("AwaitingApproval").contains("second");
    assertThat(cluster.status(module).is(Status.AVAILABLE)).isTrue();

    edit("Account/default", MemoryCluster.ACCOUNT.replace("'*'", "legacy"));
    assertThat(cluster.status(module).is(Status.AVAILABLE)).isFalse();
  }

  @Test
  void aBindingEndsWhenANameOfItsStateIsNoLongerGrantedEvenIfNothingIsChecked() {
    var module = "Resource/module";
    var spec = WATCHING + ", recipe: r, stateSecret: {key: k, name: part}";
    legacy(cluster);
    cluster.apply("Recipe/r", "type: one, namespaces: {}, module: {}");
    bind(module, spec);
    edit(module, spec + ", suspend: true");
    assertThat(cluster.status(module).is(Status.AVAILABLE)).isTrue();

    edit("Account/default", MemoryCluster.ACCOUNT.replace("'*'", "legacy"));

    assertThat(cluster.status(module).is(Status.AVAILABLE)).isFalse();
  }

  @Test
  void aBoundResourceIsObservedAfreshWhenItIsAdopted() {
    var resource = cloud.create("legacy", Map.of("timeout", "40", "tags", "{}{}"));
    bind("Queue/old", WATCHING);
    resource.settings.put("timeout", "50");

    bind("Queue/old", ADOPTING);

    assertThat(cloud.verbs()).containsExactly(Verb.ADOPT);
    assertThat(resource.settings).containsEntry("timeout", "50");
  }

  @Test
  void aFailureToLockLoginsIsInTheStatusUntilItIsOver() {
    cluster.provision(DATABASE, "sharedWith: {}");
    edit(DATABASE, "sharedWith: {}, drift: Report");

    cloud.isReachable = false;
    cluster.check(DATABASE);
    assertThat(cluster.summary(DATABASE)).contains("A login may be left");
    cluster.restart();
    cluster.settle();
    assertThat(cluster.summary(DATABASE)).contains("A login may be left");

    cloud.isReachable = true;
    cluster.check(DATABASE);
    assertThat(cluster.summary(DATABASE)).doesNotContain("A login may be left");
  }

  @Test
  void aLostLedgerOrANewObjectNeedsTheApprovalAgain() {
    legacy(cluster);
    bind(BUCKET, WATCHING);

    cluster.ledgerStore.restore(Map.of(), cluster.ledgerOf(BUCKET));
    cluster.check(BUCKET);
    assertThat(cluster.summary(BUCKET)).startsWith("AwaitingApproval");

    bind(BUCKET, WATCHING);
    var used = cluster.find(BUCKET).orElseThrow().annotation(Annotations.APPROVE);
    cluster.delete(BUCKET);
    cluster.settle();
    cluster.apply(BUCKET, WATCHING);
    cluster.annotate(BUCKET, Annotations.APPROVE, used);
    cluster.settle();
    assertThat(cluster.summary(BUCKET)).startsWith("AwaitingApproval");
  }

  @Test
  void itsOwnResourceNeedsNoApprovalAfterALostLedgerAndIsStillGuarded() {
    cluster.provision(DATABASE, "");
    var secret = cluster.secret(DATABASE);
    edit(DATABASE, "drift: Report");
    cloud.writes.clear();

    cluster.ledgerStore.restore(Map.of(), cluster.ledgerOf(DATABASE));
    cluster.check(DATABASE);
    assertThat(cluster.summary(DATABASE)).startsWith("Proven");
    assertThat(cluster.secret(DATABASE)).isEqualTo(secret);

    cloud.resources.clear();
    edit(DATABASE, "");
    assertThat(cluster.summary(DATABASE)).startsWith("Vanished");
    assertThat(cloud.writes).isEmpty();
  }

  @Test
  void accessIsWithdrawnButNeverGrantedAndNothingElseIsRepaired() {
    List.of(BUCKET, "Bucket/more", "Bucket/new").forEach(it -> cluster.provision(it, ""));
    var role =
        cluster.provision(
            ROLE, "access: [{bucket: old, level: Read}, {bucket: more, level: Read}]");
    role.settings.put("tags", "by hand");
    var swapped =
        "drift: Report, access: [{bucket: more, level: ReadWrite}, {bucket: new, level: Read}]";

    var plan = cluster.preview(ROLE, MemoryCluster.yaml(swapped));
    edit(ROLE, swapped);
    assertThat(plan.actions()).singleElement().asString().contains("before=more,old, after=more,");
    assertThat(access()).isEqualTo("more");
    assertThat(cluster.status(ROLE).differences()).hasSize(2);

    edit(ROLE, "drift: Report, " + READER);
    assertThat(access()).as("what was withdrawn does not come back").isEmpty();
    assertThat(role.settings).containsEntry("tags", "by hand");
  }

  @Test
  void theAccountAndADeletionWithdrawAccessToo() {
    cluster.provision(BUCKET, "");
    cluster.provision(ROLE, READER);
    edit(ROLE, READER + ", drift: Report, tags: {invalid: x}");
    cluster.admit(MemoryCluster.NAMESPACE, false);
    cluster.settle();
    assertThat(access()).isEmpty();

    cluster.admit(MemoryCluster.NAMESPACE, true);
    var role = cluster.provision(ROLE, READER);
    edit(ROLE, READER + ", drift: Report");
    edit(BUCKET, "drift: Report, deletionPolicy: Delete");
    assertThat(access()).isEqualTo("old");
    cluster.delete(ROLE);
    cluster.delete(BUCKET);
    cluster.settle();

    assertThat(cluster.find(ROLE)).isEmpty();
    assertThat(role.settings).containsEntry("access", "");
    assertThat(cloud.resources).hasSize(2);
  }

  @Test
  void anOwnerKeepsItsGrantsRefusesNewOnesAndWithdrawsWhatIsNoLongerShared() {
    var subscribed = "subscriptions: [{topic: shop/orders}]";
    cluster.createNamespace("billing");
    var topic = cluster.provision("Topic/orders", "sharedWith: {}");
    cluster.provision("Queue/billing/work", subscribed);

    edit("Topic/orders", "sharedWith: {}, drift: Report");
    edit("Queue/billing/late", subscribed);
    assertThat(cluster.summary("Queue/billing/work")).startsWith("Proven");
    assertThat(cluster.summary("Queue/billing/late")).startsWith("LinkRefused").contains("Report");
    assertThat(topic.settings).containsEntry("subscribers", "work");

    edit("Queue/billing/work", "");
    assertThat(topic.settings).containsEntry("subscribers", "");

    edit("Topic/orders", "sharedWith: {}");
    assertThat(cluster.summary("Queue/billing/late")).startsWith("Proven");
    edit("Queue/billing/late", subscribed + ", drift: Report");
    edit("Topic/orders", "drift: Report");
    assertThat(topic.settings).containsEntry("subscribers", "");
  }

  @Test
  void aUserAsksNothingOfOthersAndKeepsTheLinksThatItHas() {
    var topic = cluster.provision("Topic/orders", "");
    var other = cluster.provision("Topic/other", "");
    cluster.provision("Queue/work", "subscriptions: [{topic: orders}]");

    edit("Queue/work", "drift: Report, subscriptions: [{topic: orders}, {topic: other}]");

    assertThat(cluster.status("Queue/work").is(Status.READY)).isTrue();
    assertThat(topic.settings).containsEntry("subscribers", "work");
    assertThat(other.settings).containsEntry("subscribers", "");
  }

  @Test
  void onlyAnObjectThatDiffersHasASeries() {
    var meters = new SimpleMeterRegistry();
    var metrics = new ReconcileMetrics(List.of(), meters, cluster.world::now);
    legacy(cluster);
    bind(BUCKET, WATCHING + ", versioning: false");

    metrics.saw(cluster.key(BUCKET), cluster.status(BUCKET));
    assertThat(meters.get("chandler.object.differences").tag("name", "old").gauge().value())
        .isOne();

    edit(BUCKET, WATCHING);
    metrics.saw(cluster.key(BUCKET), cluster.status(BUCKET));
    assertThat(meters.find("chandler.object.differences").gauges()).isEmpty();
  }

  @Test
  void whatIsOnlyBoundCannotBeShared() {
    cluster.createNamespace("billing");
    legacy(cluster);
    bind(BUCKET, WATCHING + ", sharedWith: {}");

    edit("Identity/billing/app", "access: [{bucket: shop/old, level: Read}]");

    assertThat(cluster.summary("Identity/billing/app"))
        .startsWith("NotShared")
        .contains("only binds");
  }
}
