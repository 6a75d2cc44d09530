package dev.chandler.e2e.recipe;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Fixtures;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.sandbox.cloud.Fault;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The adoption of a module's old state, when the operator or its Ledger is lost. */
@ResourceLock(Fixtures.DISRUPTIVE)
class KilledImportTest {
  @TempDir Path folder;

  @Test
  @Thorough
  void neitherAKillNorALostLedgerChangesThePassword(Team team) throws Exception {
    var old = OldModule.applied(team, folder);
    var name = old.name();
    int before = team.rig().writes(name).size();
    old.writeAged("aged.tfstate");
    team.apply(old.imported("aged.tfstate").toString());
    team.await("Resource", name, Reason.AwaitingApproval);

    try (var _ =
        team.rig().inject(Fault.of(Fault.Effect.STALL_AND_DROP, "TagResource", name + "-x"))) {
      team.annotate(
          "Resource", name, Annotations.APPROVE, team.status("Resource", name).plan().id());
      eventually().until(() -> team.rig().writes(name).size() > before);
      Rig.kill(team.rig().process("operator"));
    }
    team.rig().upAsBefore();
    team.awaitReady("Resource", name);

    team.rig().kube().resource(team.ledger("Resource", name)).delete();
    team.reconcile("Resource", name);
    team.await("Resource", name, Reason.AwaitingApproval);
    team.approve("Resource", name);
    assertThat(team.secret(name + "-resource")).containsEntry("password", old.password());
    assertThat(team.rig().writes(name).stream().skip(before).distinct())
        .isEqualTo(List.of("TagResource"));
  }
}
