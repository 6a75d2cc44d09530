package dev.chandler.addons.helm;

import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The step for a release that must not exist. A release that the Addon does not own is left alone.
 */
public record Uninstall(AddonGateways gateways, String owner, ReleaseId place, HelmFlags flags)
    implements Step {
  @Override
  public String fingerprint() {
    return "uninstalled";
  }

  @Override
  public boolean guardsRemoval() {
    return true;
  }

  @Override
  public Plan plan(StepContext context) {
    var notes = new ReleaseRecord(context);
    var installed = new Uninstall(gateways, owner, notes.place().orElse(place), flags);
    return new SecretMask(notes.secrets()).plan(() -> installed.planHere(context));
  }

  private Plan planHere(StepContext context) {
    var kube = gateways.kube();
    var helm = gateways.helm();
    var notes = new ReleaseRecord(context);
    var history = new ReleaseHistory(kube, place);
    var ours = history.isOwnedBy(owner);
    if (!ours) {
      requireFinishedHooks(notes);
    }
    var leftovers =
        ObsoleteObjects.of(
            ours ? notes.strays().plus(history.possible()) : ReleaseManifest.EMPTY,
            ReleaseManifest.EMPTY,
            place,
            kube);
    var hooks =
        history
            .latest()
            .filter(_ -> ours)
            .map(it -> it.hooks(kube, place).around("delete", flags))
            .orElse(Hooks.NONE);
    var actions = new ArrayList<>(leftovers.actions(kube));

    if (ours) {
      actions.addFirst(new Action(Action.Verb.DELETE, "release " + place, false, List.of()));
    }
    var ofHooks = hooks.actions(kube);
    // A hook's Job is created and deleted at any time, and must not change the approved plan's id.
    var id =
        Json.digest(
            Stream.concat(actions.stream(), ofHooks.stream().filter(Action::needsApproval))
                .toList());
    actions.addAll(ofHooks);
    return Plan.of(
        id,
        actions,
        () -> {
          helm.abandon(owner);
          var now = history.rereadUnchanged();
          if (ours) {
            now.prepare(leftovers::spares);
            leftovers.deleteAllBut(now.latestManifest(), kube);
            uninstall(hooks, notes);
          }
          notes.clear();
          return Outputs.NONE;
        });
  }

  /**
   * Helm deletes the release's records even if a post-delete hook fails. So only the Ledger can
   * tell a later plan that the hook's work is undone.
   */
  private void uninstall(Hooks hooks, ReleaseRecord notes) {
    var last = hooks.after("delete");
    notes.setUnfinishedHooks(last, "");
    var error = gateways.helm().uninstall(place, flags, hooks).error().orElse(null);
    if (error == null) {
      return;
    }
    notes.setUnfinishedHooks(last, error);
    if (!new ReleaseHistory(gateways.kube(), place).exists()) {
      requireFinishedHooks(notes);
    }
    // The next attempt runs the hooks, since the release still exists.
    notes.setUnfinishedHooks(List.of(), "");
    throw Failure.temporary(
        "Release "
            + place
            + " could not be uninstalled: "
            + error
            + ". If a hook is at fault, set spec.helm.noHooks");
  }

  private void requireFinishedHooks(ReleaseRecord notes) {
    var hooks = notes.unfinishedHooks().orElse(null);
    if (hooks != null && !flags.skipsHooks()) {
      throw Failure.permanent(
          Reason.UninstallFailed,
          "Release "
              + place
              + " has been uninstalled, but its post-delete hooks ("
              + String.join(", ", hooks.names())
              + ") may not have finished: "
              + (hooks.error().isEmpty() ? "Helm was interrupted" : hooks.error()),
          "Helm cannot run them again, because its records of the release have gone. Do what is left of their work by hand, and then set spec.helm.noHooks.");
    }
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return plan(context);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
