package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.ledger.SecretTallyStore;
import dev.chandler.reconciler.quota.Tally;
import java.util.List;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final String LIMITS =
      "{limits: {visibilityTimeoutSeconds: {max: %d}, fifo: {choices: [false]}}}";

  @Test
  void oneOfTwoObjectsGetsTheRoomAndKeepsItUnderALowerLimitWithNoLedger(Team team) {
    var own = team.namespace();
    var spec = "{account: %s, visibilityTimeoutSeconds: 90, deletionPolicy: Delete}".formatted(own);
    team.declare("Preset", "queue." + own, LIMITS.formatted(100));
    team.declareAccount(
        "presets: {Queue: {default: %s}}, quotas: [{namespaces: {}, max: {Queue: 1}}]"
            .formatted(own));
    var names = List.of("a", "b");
    names.forEach(it -> team.declare("Queue", it, spec));
    eventually().until(() -> names.stream().anyMatch(it -> isRefused(team, it)));
    var refused = isRefused(team, "a") ? "a" : "b";
    var running = refused.equals("a") ? "b" : "a";
    team.awaitReady("Queue", running);
    assertThat(team.await("Queue", refused, Reason.OverQuota)).contains("from 1 to 2");
    assertThat(new SecretTallyStore(team.rig().kube()).versions())
        .containsKey(new Tally.Id(own, own, "Queue"));

    team.declare("Preset", "queue." + own, LIMITS.formatted(60));
    assertThat(team.await("Queue", refused, Reason.OutsideLimit)).contains("would be 90");
    eventually().until(() -> team.await("Queue", running, Reason.Proven).contains("at most 60"));
    team.rig().kube().resource(team.ledger("Queue", running)).delete();
    team.reconcile("Queue", running);
    assertThat(team.await("Queue", running, Reason.Proven)).contains("at most 60");

    team.declare("Queue", refused, spec.replace("Seconds: 90", "Seconds: 60"));
    team.await("Queue", refused, Reason.OverQuota);
    team.delete("Queue", running);
    team.awaitReady("Queue", refused);
  }

  @Test
  void aPlanAndTheOperatorRefuseAModulesDefaultThatIsOutsideALimit(Team team) {
    var own = team.namespace();
    var message = "spec.inputs.shards: would be 16, the Recipe's default";
    team.declare("Preset", "resource." + own, "{limits: {inputs.shards: {max: 4}}}");
    team.declare(
        "Recipe",
        own,
        "{namespaces: {}, inputs: [shards], module: {files: {main.tf: 'variable \"shards\" { default = 16 }'}}}");
    var resource = Team.manifest("Resource", "a", "{preset: %1$s, recipe: %1$s}".formatted(own));

    team.apply(resource);

    assertThat(team.await("Resource", "a", Reason.OutsideLimit)).contains(message);
    assertThat(team.chandler(resource, "plan", "-f", "-").toString()).contains(message);
  }

  private static boolean isRefused(Team team, String name) {
    return team.status("Queue", name).hasReason(Reason.OverQuota.name());
  }
}
