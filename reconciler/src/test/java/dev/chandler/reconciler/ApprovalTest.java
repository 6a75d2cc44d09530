package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import org.junit.jupiter.api.Test;

class ApprovalTest {
  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  @Test
  void aPlanWritesNothingAndShowsTheIdThatTheEditWillWaitUnder() {
    cluster.provision("Database/a", "");
    int writes = cluster.world.faults.writes();

    var plan = cluster.preview("Database/a", MemoryCluster.yaml("engine: mysql"));
    assertThat(cluster.world.faults.writes()).isEqualTo(writes);

    cluster.apply("Database/a", "engine: mysql");
    cluster.settle();
    assertThat(cluster.status("Database/a").plan().id()).isEqualTo(plan.id());
    assertThat(cloud.verbs()).doesNotContain(Verb.DESTROY);
  }

  @Test
  void anApprovalLosesDataOnceWhereverItsPlanIsInterrupted() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          it.provision("Database/a", "");
          it.apply("Database/a", "engine: mysql");
          it.settle();
          it.approve("Database/a");
        },
        it ->
            assertThat(it.world.cloud.verbs())
                .filteredOn(Verb.DESTROY::equals)
                .hasSizeLessThanOrEqualTo(1));
  }

  @Test
  void aSpentApprovalDoesNotCoverTheSameLossAgain() {
    cluster.provision("Bucket/a", "");
    cluster.apply("Bucket/a", "versioning: false");
    cluster.settle();
    cluster.approve("Bucket/a");
    cluster.provision("Bucket/a", "versioning: false");

    cluster.provision("Bucket/a", "");
    cluster.apply("Bucket/a", "versioning: false");
    cluster.settle();

    assertThat(cluster.summary("Bucket/a")).startsWith("AwaitingApproval");
    assertThat(cloud.verbs()).containsOnlyOnce(Verb.KEEP_LESS);
  }

  @Test
  void norDoesItAfterTheLedgerIsRestored() {
    cluster.provision("Bucket/a", "");
    var backup = cluster.ledgerStore.backup();
    cluster.apply("Bucket/a", "versioning: false");
    cluster.settle();
    cluster.approve("Bucket/a");
    cluster.provision("Bucket/a", "versioning: false");
    cluster.provision("Bucket/a", "");

    cluster.ledgerStore.restore(backup, cluster.ledgerOf("Bucket/a"));
    cluster.apply("Bucket/a", "versioning: false");
    cluster.settle();

    assertThat(cloud.verbs()).containsOnlyOnce(Verb.KEEP_LESS);
  }
}
