package dev.chandler.reconciler;

import static dev.chandler.api.CleanupRequest.Operation.Forget;
import static dev.chandler.api.CleanupRequest.Operation.Purge;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.CleanupRequest.Outcome;
import dev.chandler.core.Change;
import dev.chandler.reconciler.memory.Faults;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Forgetting and purging retained records. */
class CleanupTest {
  private static final String DATABASE = "Database/orders";

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  private static ScriptedCloud.Resource retain(MemoryCluster cluster, String object, String spec) {
    var resource = cluster.provision(object, spec);
    cluster.delete(object);
    cluster.pass(Duration.ofSeconds(1));
    return resource;
  }

  private static String approval(
      MemoryCluster cluster, CleanupRequest.Operation operation, String object) {
    var plan = cluster.cleanUp(operation, object, "");
    assertThat(plan.outcome()).as(plan.message()).isEqualTo(Outcome.AwaitingApproval);
    return "approve: '" + plan.planId() + "'";
  }

  @Test
  void aPurgeWaitsForAnApprovalThatWorksOnce() {
    retain(cluster, DATABASE, "");
    var approval = approval(cluster, Purge, DATABASE);
    assertThat(cluster.cleanUp(Purge, DATABASE, "approve: wrong").outcome())
        .isEqualTo(Outcome.AwaitingApproval);
    assertThat(cloud.resources).hasSize(1);

    assertThat(cluster.cleanUp(Purge, DATABASE, approval).message()).contains("has been destroyed");
    assertThat(cloud.resources).isEmpty();
    assertThat(cluster.cleanUp(Purge, DATABASE, "").message())
        .startsWith("There is no retained record");

    retain(cluster, DATABASE, "");
    assertThat(cluster.cleanUp(Purge, DATABASE, approval).outcome())
        .isEqualTo(Outcome.AwaitingApproval);
  }

  @ParameterizedTest
  @EnumSource
  void aRequestFinishesWhicheverWriteGoesWrong(CleanupRequest.Operation operation) {
    for (var effect : Faults.Effect.values()) {
      for (int goodWrites = 0; ; goodWrites++) {
        var each = MemoryCluster.withAccount();
        var database = retain(each, DATABASE, "");
        var approval = operation == Purge ? approval(each, Purge, DATABASE) : "";
        each.world.faults.after(goodWrites, effect);

        var answer = each.cleanUp(operation, DATABASE, approval);

        assertThat(answer.outcome())
            .as("%s after %d writes: %s", effect, goodWrites, answer)
            .isEqualTo(Outcome.Done);
        assertThat(each.world.cloud.resources).hasSize(operation == Purge ? 0 : 1);
        assertThat(database.owner == null).isEqualTo(operation == Forget);
        if (each.world.faults.isPending()) {
          break;
        }
      }
    }
  }

  @Test
  void aForgottenResourceCanBeAdoptedUnderAnotherName() {
    var bucket = retain(cluster, "Bucket/old", "name: data");
    assertThat(cluster.cleanUp(Forget, "Bucket/old", "").outcome()).isEqualTo(Outcome.Done);

    cluster.apply("Bucket/new", "name: data, adopt: true");
    cluster.settle();
    cluster.approve("Bucket/new");
    cluster.settle();
    assertThat(bucket.owner).endsWith("/new");
  }

  @ParameterizedTest
  @EnumSource
  void theRecordOfALiveObjectOrOfAnotherClusterIsLeftAlone(CleanupRequest.Operation operation) {
    cluster.provision(DATABASE, "");
    assertThat(cluster.cleanUp(operation, DATABASE, "").message()).contains("exists");

    retain(cluster, DATABASE, "");
    var green = cluster.copy(true);
    green.settle();
    assertThat(green.cleanUp(operation, DATABASE, "").message()).contains("Another cluster");
    cluster.admit("shop", false);
    assertThat(cluster.cleanUp(operation, DATABASE, "").message()).contains("does not admit");
    assertThat(cluster.cleanUp(operation, DATABASE, "inNamespace: other").message())
        .contains("may be set only");
    assertThat(cloud.verbs()).containsExactly(Verb.CREATE, Verb.SET_PASSWORD);
  }

  @ParameterizedTest
  @EnumSource
  void anEarlierNamespacesRecordNeedsAnAdministrator(CleanupRequest.Operation operation) {
    retain(cluster, DATABASE, "");
    cluster.createNamespace("shop");

    var approval = approval(cluster, operation, DATABASE);
    assertThat(approval).contains(Change.CLUSTER_WIDE);
    assertThat(cluster.cleanUp(operation, DATABASE, approval).outcome()).isEqualTo(Outcome.Done);
  }

  @Test
  void anObjectThatIsDeclaredDuringAPurgeWaitsForIt() {
    var first = retain(cluster, DATABASE, "");
    var request = cluster.requestCleanup(Purge, DATABASE, approval(cluster, Purge, DATABASE));
    cluster.world.faults.after(4, Faults.Effect.KILL);
    cluster.attempt(request);

    cluster.apply(DATABASE, "");
    cluster.settle();
    assertThat(cluster.summary(DATABASE)).contains("Waiting for chandler purge");
    assertThat(cluster.secret(DATABASE)).isNull();

    cluster.attempt(request);
    cluster.pass(Duration.ofMinutes(1));
    assertThat(cluster.summary(DATABASE)).startsWith("Proven");
    assertThat(cluster.resource(DATABASE)).isNotSameAs(first);
  }

  @Test
  void aRecordThatOthersNeedIsKept() {
    cluster.apply("Recipe/kms", "type: a, namespaces: {}");
    cluster.provision("Resource/key", "recipe: kms");
    retain(cluster, "Queue/work", "kmsKey: key");
    retain(cluster, "Resource/key", "recipe: kms");
    assertThat(cluster.cleanUp(Purge, "Resource/key", "").message())
        .contains("Queue shop/work still needs it");
    assertThat(cluster.cleanUp(Forget, "Resource/key", "").message())
        .contains("Queue shop/work still needs it");
    assertThat(cluster.cleanUp(Forget, "Queue/work", "").actions().toString())
        .contains("request that Resource key stay");

    cluster.provision("Bucket/data", "");
    cluster.provision("Identity/app", "access: [{bucket: data, level: Read}]");
    retain(cluster, "Bucket/data", "");
    assertThat(cluster.cleanUp(Forget, "Bucket/data", "").message())
        .contains("Identity shop/app still uses");
  }

  @Test
  void aHostIsForgottenOnlyAfterWhatIsRetainedInIt() {
    cluster.provision(DATABASE, "");
    retain(cluster, "DatabaseUser/reports", "database: orders, deletionPolicy: Retain");
    retain(cluster, DATABASE, "");

    assertThat(cluster.cleanUp(Forget, DATABASE, "").message())
        .contains("DatabaseUser shop/reports, which is retained, still uses");
    assertThat(cluster.cleanUp(Forget, "DatabaseUser/reports", "").outcome())
        .isEqualTo(Outcome.Done);
    assertThat(cluster.cleanUp(Forget, DATABASE, "").outcome()).isEqualTo(Outcome.Done);
  }

  @Test
  void aUseOfAnotherNamespacesResourceIsForgottenOnlyOnceThatHasGone() {
    cluster.createNamespace("billing");
    cluster.provision("Topic/billing/orders", "sharedWith: {}, deletionPolicy: Delete");
    retain(cluster, "Queue/work", "subscriptions: [{topic: billing/orders}]");
    assertThat(cluster.cleanUp(Forget, "Queue/work", "").message())
        .contains("could then never withdraw");

    cluster.delete("Topic/billing/orders");
    cluster.settle();
    assertThat(cluster.cleanUp(Forget, "Queue/work", "").outcome()).isEqualTo(Outcome.Done);
  }

  @Test
  void aFormerNameIsFreedOnceNothingRefersToIt() {
    var bucket = cluster.provision("Bucket/a", "");
    var role = cluster.provision("Identity/app", "access: [{bucket: a, level: Read}]");
    for (var names : List.of(List.of("a", "b"), List.of("b", "c"))) {
      cluster.apply("Bucket/" + names.getLast(), "");
      cluster.annotate("Bucket/" + names.getLast(), Annotations.MOVED_FROM, names.getFirst());
      cluster.delete("Bucket/" + names.getFirst());
      cluster.settle();
    }
    assertThat(cluster.cleanUp(Purge, "Bucket/a", "").message()).contains("has moved");
    assertThat(cluster.cleanUp(Forget, "Bucket/a", "").message())
        .contains("Identity shop/app still uses");

    assertThat(cluster.cleanUp(Forget, "Bucket/b", "").message()).contains("is free");
    assertThat(cluster.provision("Bucket/b", "")).isNotSameAs(bucket);
    cluster.check("Identity/app");
    assertThat(cluster.summary("Identity/app")).contains("has moved to shop/c");
    assertThat(role.settings).containsEntry("access", "a");
  }
}
