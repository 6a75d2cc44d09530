package dev.chandler.kinds.helm;

import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.kinds.kubernetes.Kube;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The step of a release that is not to exist. One that is not the Addon's own is left alone. */
public record Uninstall(String owner, Place place, Flags flags) implements Step {
  @Override
  public String fingerprint() {
    return "uninstalled";
  }

  @Override
  public boolean guardsRemoval() {
    return true;
  }

  @Override
  public Plan plan(Job job) {
    var notes = new Notes(job);
    var installed = new Uninstall(owner, notes.place().orElse(place), flags);
    return new Mask(notes.secrets()).plan(() -> installed.planHere(job));
  }

  private Plan planHere(Job job) {
    var kube = Kube.of(job);
    var helm = job.tools().get(Helm.class);
    var history = new History(kube, place);
    var ours = history.isOwnedBy(owner);
    var leftovers =
        Leftovers.of(
            ours ? new Notes(job).strays().plus(history.possible()) : Manifest.EMPTY,
            Manifest.EMPTY,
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
    // A hook's Job comes and goes, and must not change the id that is approved.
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
            helm.uninstall(place, flags, hooks).error().ifPresent(this::fail);
          }
          new Notes(job).clear();
          return Outputs.NONE;
        });
  }

  private void fail(String why) {
    throw Failure.temporary(
        "Release "
            + place
            + " could not be uninstalled: "
            + why
            + ". If a hook is at fault, set spec.helm.noHooks");
  }

  @Override
  public Plan planRemoval(Job job) {
    return plan(job);
  }

  @Override
  public Progress prove(Job job, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
