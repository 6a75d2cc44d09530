package dev.chandler.e2e.rig;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * A kill at the moment of a write to the cloud.
 *
 * @param victim {@code operator}, {@code tofu} or {@code provider}
 * @param before whether the write never takes effect; otherwise only its reply is lost
 * @param spared how many writes pass first
 */
public record Ambush(String victim, boolean before, int spared) {
  /** Makes the edit, and kills at a write to this resource. An operator is started again. */
  public void spring(Rig rig, String resource, Runnable edit) throws IOException {
    assertThat(springOrKillOperator(rig, resource, edit, () -> false)).contains(this);
  }

  /**
   * The same, where the write may be the operator's own, with no run under way. Returns nothing if
   * the work was over after fewer writes than are spared, and otherwise what it did.
   */
  public Optional<Ambush> springOrKillOperator(
      Rig rig, String resource, Runnable edit, BooleanSupplier isOver) throws IOException {
    var done = this;
    var fault =
        Fault.of(before ? Fault.Effect.STALL_AND_DROP : Fault.Effect.STALL_REPLY, ".*", resource)
            .onWrites()
            .after(spared)
            .limitedTo(1);
    try (var held = rig.inject(fault)) {
      edit.run();
      eventually().until(() -> held.hits() == 1 || isOver.getAsBoolean());
      if (held.hits() == 0) {
        return Optional.empty();
      }
      var targets =
          victim.equals("operator")
              ? List.<ProcessHandle>of()
              : rig.children(victim.equals("tofu") ? "tofu apply" : "terraform-provider");
      if (targets.isEmpty()) {
        done = new Ambush("operator", before, spared);
        Rig.kill(rig.process("operator"));
      }
      targets.forEach(Rig::kill);
    }
    if (done.victim.equals("operator")) {
      rig.upAsBefore();
    }
    return Optional.of(done);
  }

  @Override
  public String toString() {
    return victim + (before ? " before" : " after");
  }
}
