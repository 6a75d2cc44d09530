package dev.chandler.addons.helm;

import dev.chandler.addons.kubernetes.Edit;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.function.Predicate;

/**
 * Corrects drift in the installed release, as far as that needs no approval. It runs before every
 * stage that can block, and a refused edit does not block it: {@link ReleaseStep} reports whatever
 * is left.
 */
public record RepairStep(
    AddonGateways gateways, String owner, ReleaseId place, IgnoreDrift ignored, SecretMask secrets)
    implements Step {
  /**
   * The fingerprint is constant, so the step runs at drift checks, and not when the spec changes.
   */
  @Override
  public String fingerprint() {
    return "repair";
  }

  @Override
  public Plan plan(StepContext context) {
    var notes = new ReleaseRecord(context);
    var mask = secrets.andFormer(notes.secrets());
    return mask.plan(() -> plan(notes.place().orElse(place), mask));
  }

  private Plan plan(ReleaseId installed, SecretMask mask) {
    var kube = gateways.kube();
    var isBusy = gateways.helm().operation(owner).filter(Helm.Operation::isRunning).isPresent();
    var history = new ReleaseHistory(kube, installed);
    if (isBusy
        || !history.isOwnedBy(owner)
        || history.latest().filter(Revision::isPending).isPresent()) {
      return Plan.nothing(Outputs.NONE);
    }
    // After a failed upgrade that was not rolled back, an object that the upgrade changed may
    // rightly have either form. Such an object is repaired only if it is missing.
    var inForce = history.inForce();
    var latest = history.latestManifest();
    var edits =
        new Repair(installed, ignored, mask, kube)
            .edits(
                inForce,
                it ->
                    latest.find(it).equals(inForce.find(it))
                        || (latest.has(it) && kube.get(it).isEmpty()));
    Predicate<Edit> isSafe = it -> !it.needsApproval();
    return Plan.of(
        Edit.actions(edits.planned().stream().filter(isSafe).toList()),
        () -> {
          edits.make(isSafe);
          return Outputs.NONE;
        });
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
