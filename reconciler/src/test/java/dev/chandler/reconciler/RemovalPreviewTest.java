package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plan of a deletion says what the deletion then does. */
class RemovalPreviewTest {
  private static final String SERVER = "Database/db";
  private static final String DELETE = "deletionPolicy: Delete";

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  private PlanRequest.Result planAndDelete(MemoryCluster in, String object) {
    int writes = in.world.faults.writes();
    var plan = in.preview(object, (JsonNode) null);
    assertThat(in.world.faults.writes()).as("the plan's writes").isEqualTo(writes);
    in.delete(object);
    in.settle();
    return plan;
  }

  @ParameterizedTest
  @ValueSource(strings = {"policy", "account", "server", "namespace", "standby"})
  void whatIsRetainedIsPlannedAsRetainedForTheSameReason(String cause) {
    var object = "LogicalDatabase/a";
    var spec = "server: platform/db, " + (cause.equals("policy") ? "" : DELETE);
    cluster.createNamespace("platform");
    cluster.provision("Database/platform/db", "sharedWith: {}");
    cluster.provision(object, spec);
    var in = cause.equals("standby") ? cluster.copy(true) : cluster;
    switch (cause) {
      case "account" -> cluster.admit(MemoryCluster.NAMESPACE, false);
      case "server" -> cluster.apply("Database/platform/db", "");
      case "namespace" -> cluster.createNamespace(MemoryCluster.NAMESPACE);
      default -> {}
    }
    in.settle();

    var plan = planAndDelete(in, object);

    assertThat(cloud.resources).hasSize(2);
    assertThat(plan.actions()).extracting(PlannedAction::verb).containsExactly(PlanRequest.RETAIN);
    assertThat(in.events.getLast()).startsWith(object + " Retained");
    assertThat(plan.note()).contains(in.events.getLast().replaceFirst(".* are kept: ", "since "));
  }

  @Test
  void aWaitIsNamedAlongWithWhatComesAfterIt() {
    cluster.provision("Bucket/a", "");
    cluster.apply("Bucket/a", "suspend: true, " + DELETE);

    var plan = planAndDelete(cluster, "Bucket/a");

    assertThat(cluster.summary("Bucket/a")).startsWith("Suspended");
    assertThat(plan.note()).startsWith("removed, once spec.suspend has been removed:");
    assertThat(plan.actions()).extracting(PlannedAction::verb).containsExactly("delete");
  }

  @Test
  void anEmptyServerNeedsNoApproval() {
    cluster.provision(SERVER, DELETE);

    var plan = planAndDelete(cluster, SERVER);

    assertThat(cloud.resources).isEmpty();
    assertThat(plan.needsApproval()).isFalse();
    assertThat(plan.note()).endsWith("which needs no approval");
  }

  @Test
  void aHeldDeletionHasThePlansId() {
    cluster.provision(SERVER, DELETE);
    cluster.provision("LogicalDatabase/a", "server: db");

    var plan = planAndDelete(cluster, SERVER);

    assertThat(plan.needsApproval()).isTrue();
    assertThat(plan.id()).isEqualTo(cluster.status(SERVER).plan().id());
  }
}
