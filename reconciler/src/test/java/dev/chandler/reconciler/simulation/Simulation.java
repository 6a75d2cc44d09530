package dev.chandler.reconciler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plays one schedule against the real reconciler, while a {@link Referee} checks the rules. */
final class Simulation {
  private static final String FOREIGN = "foreign";

  private MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;
  private final Referee referee = new Referee(() -> cluster);
  private Map<Address, ClusterLedgerStore.Found> backup = Map.of();
  private int requests;

  private Simulation() {
    cluster.apply("Preset/database.usual", "allow: ['*']");
    cloud.create(FOREIGN, Map.of(ScriptedCloud.RETENTION, "1"));
    cloud.onWrite(
        write -> {
          referee.beforeCloudWrite(write);
          new HistoryRules(cluster).beforeCloudWrite(write);
        });
    cluster.world.faults.onWrite(referee::checkAlways);
    cluster.settle();
  }

  /**
   * Returns the writes that the operator made to the cloud.
   *
   * @throws AssertionError if a rule is broken
   */
  static List<ScriptedCloud.Verb> play(List<Move> schedule) {
    var simulation = new Simulation();
    for (var move : schedule) {
      simulation.make(move);
      simulation.referee.checkAlways();
    }
    simulation.recover();
    return simulation.cloud.verbs();
  }

  /** Ends all faults, and gives the operator one drift check to notice what was changed by hand. */
  private void recover() {
    cluster.world.faults.clear();
    cluster.pass(Duration.ofSeconds(2));
    cluster.skip(MemoryCluster.DRIFT_INTERVAL);
    cluster.pass(Duration.ofSeconds(2));
    referee.checkAtRest();
    new HistoryRules(cluster).checkAtRest();
  }

  private void make(Move move) {
    switch (move) {
      case Move.Edit it -> cluster.apply(it.object(), edited(it.object(), it.fields()));
      case Move.DeclareOverForeign it -> {
        if (cluster.find(it.object()).isEmpty() && referee.hasNeverMadeAResource(it.object())) {
          cluster.apply(
              it.object(),
              "name: " + FOREIGN + ", adopt: " + it.adopts() + ", drift: " + it.drift());
        }
      }
      case Move.PlanAndEdit it -> planAndEdit(it.object(), edited(it.object(), it.fields()));
      case Move.Delete it -> ifExists(it.object(), () -> cluster.delete(it.object()));
      case Move.Approve it -> ifExists(it.object(), () -> approve(it.object()));
      case Move.Rotate it ->
          ifExists(
              it.object(),
              () -> {
                referee.askedToRotate(it.object());
                cluster.annotate(it.object(), Annotations.ROTATE, Integer.toString(++requests));
              });
      case Move.RollPods it ->
          Optional.ofNullable(cluster.secret(it.object()))
              .ifPresent(_ -> cluster.rollPods(it.object()));
      case Move.EditPlatform it -> cluster.apply(it.object(), edited(it.object(), it.fields()));
      case Move.Admit it -> {
        referee.admitted(it.whether());
        cluster.admit(MemoryCluster.NAMESPACE, it.whether());
      }
      case Move.RecreateNamespace _ -> recreateNamespace();
      case Move.RebuildCluster _ -> {
        cluster = cluster.copy(true);
        backup = cluster.ledgerStore.backup();
        referee.rebuilt();
      }
      case Move.TakeOver _ -> {
        referee.tookOver();
        cluster.takeOver();
      }
      case Move.BackUpLedgers _ -> backup = cluster.ledgerStore.backup();
      case Move.RestoreLedger it -> {
        referee.ledgerRestored(it.object());
        cluster.ledgerStore.restore(backup, cluster.ledgerOf(it.object()));
      }
      case Move.HandEdit it -> ifExists(it.object(), () -> tamper(it.object(), it.what()));
      case Move.Fault it -> cluster.world.faults.after(it.afterWrites(), it.effect());
      case Move.ReconcileOne it ->
          Optional.of(cluster.due())
              .filter(due -> !due.isEmpty())
              .ifPresent(due -> cluster.reconcile(due.get(it.place() % due.size())));
      case Move.Settle _ -> cluster.settle();
      case Move.Wait it -> {
        cluster.settle();
        cluster.skip(Duration.ofSeconds(it.seconds()));
        cluster.settle();
      }
    }
  }

  private ObjectNode edited(String object, String fields) {
    ObjectNode spec =
        cluster.find(object).isPresent()
            ? cluster.spec(object).deepCopy()
            : MemoryCluster.yaml(referee.hasAdopted(object) ? "name: " + FOREIGN : "");
    return spec.setAll(MemoryCluster.yaml(fields)) instanceof ObjectNode merged
        ? merged.removeNulls()
        : spec;
  }

  private void approve(String object) {
    if (cluster.status(object).plan() != null) {
      referee.approved(object, cluster.status(object).plan());
      cluster.approve(object);
    }
  }

  /** The comparison needs a quiet cluster, since a plan describes one moment. */
  private void planAndEdit(String object, ObjectNode spec) {
    cluster.world.faults.clear();
    cluster.pass(Duration.ofSeconds(2));
    if (!referee.isQuiet(object) || spec.has("suspend")) {
      return;
    }
    int writes = cluster.world.faults.writes();
    var plan = cluster.preview(object, spec);
    assertThat(cluster.world.faults.writes()).as("writes by a plan").isEqualTo(writes);

    int cloudWrites = cloud.writes.size();
    cluster.apply(object, spec);
    cluster.settle();
    referee.checkPlan(object, plan, cloud.writes.subList(cloudWrites, cloud.writes.size()));
  }

  private void recreateNamespace() {
    Move.OBJECTS.forEach(it -> ifExists(it, () -> cluster.delete(it)));
    cluster.settle();
    // A takeover vouches for the namespaces that exist when it finishes, so none may be under way.
    var account = cluster.find("Account/default").orElseThrow();
    var isTakingOver =
        account.status().is(Status.RECONCILING)
            || account.annotation(Annotations.TAKEOVER).equals(cluster.id);
    if (!isTakingOver && Move.OBJECTS.stream().allMatch(it -> cluster.find(it).isEmpty())) {
      cluster.skip(Duration.ofSeconds(1));
      cluster.createNamespace(MemoryCluster.NAMESPACE);
      referee.namespaceRecreated();
    }
  }

  private void tamper(String object, Move.Tampering what) {
    var resource = cluster.resource(object);
    if (resource == null || resource.owner == null) {
      return;
    }
    // Both Buckets may name the foreign resource.
    Move.OBJECTS.stream()
        .filter(it -> cluster.find(it).isPresent() && resource.equals(cluster.resource(it)))
        .forEach(referee::tamperedWith);
    switch (what) {
      case CHANGE_SETTING -> resource.settings.put("tags", "by hand");
      case LENGTHEN_RETENTION ->
          resource.settings.computeIfPresent(ScriptedCloud.RETENTION, (_, _) -> "35");
      case CHANGE_PASSWORD -> resource.passwords.replaceAll(_ -> "ChangedByHand");
      case DELETE_RESOURCE -> cloud.resources.values().remove(resource);
      case DELETE_SECRET ->
          cluster.setSecret(
              Api.filesSecret(cluster.key(object).kind(), cluster.key(object).name()), null);
    }
  }

  private void ifExists(String object, Runnable action) {
    cluster.find(object).ifPresent(_ -> action.run());
  }
}
