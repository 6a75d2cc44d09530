package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.RolledOutSettings;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Chooses which revision of its Account, its Preset and its template an object follows in one
 * reconcile. Until its turn in a rollout, it follows the revision in its own Ledger, so its own
 * edits and repairs do not wait.
 *
 * @param basis what the object's last blueprint was made from
 */
record RevisionChoice(
    Kinds kinds,
    ChandlerObject<?> object,
    ClusterReader reader,
    StatusWriter status,
    Supplier<Optional<LedgerEntry.Basis>> basis) {
  /** The outputs of an Account or a Preset that the object should use. */
  Outputs choose(ChandlerObject<?> source, RolledOutSettings<?> settings, Outputs newest) {
    var reference = new Reference(source.getKind(), source.getMetadata().getName());
    var key = RolloutTracker.statusKey(source);
    var revision = settings.revisionOf(newest);
    var last = object.status().follows().getOrDefault(key, Status.Revisions.NONE);
    var hasIt = revision.equals(last.target()) || revision.equals(last.applied());
    if (!hasIt && last.failed() == null && !isHealthy()) {
      // An object that was already failing gets the newest revision at once. It takes no place in
      // the rollout, because its failure would stop the rollout.
      status.following(key, revision, false);
      return newest;
    }
    var waitsWith = requireNonNullElse(last.target(), requireNonNullElse(last.applied(), ""));
    var older =
        hasIt || waitsWith.isEmpty() || hasTurn(source, revision)
            ? Optional.<Outputs>empty()
            : basis.get().map(it -> it.references().get(reference.toString()));
    status.following(key, older.isPresent() ? waitsWith : revision, true);
    return older
        .map(it -> settings.whileWaiting(it, newest, kinds.get(object.getKind()).accessFields()))
        .orElse(newest);
  }

  /** The dependencies, with the revision of the template that the object should use. */
  <S> Dependencies chooseTemplate(
      TemplateInstance<S> kind,
      S spec,
      Dependencies dependencies,
      ClusterObjects cluster,
      LedgerEntry entry) {
    var reference = kind.template(spec);
    var template = cluster.find(reference).orElse(null);
    var newest = requireNonNull(dependencies.outputs().get(reference));
    if (template == null) {
      // A built-in template changes only with the operator, and so reaches all at once, as a kind
      // does.
      status.followingTemplate(revisionOf(newest));
      return dependencies;
    }
    if (Availability.isBusy(template) && !kind.problemsWith(spec, newest).isEmpty()) {
      throw Failure.waitingForDependency("Waiting for " + reference + " to finish its change");
    }
    var older =
        Optional.ofNullable(entry.basis())
            .filter(_ -> entry.served())
            .map(it -> it.references().get(reference.toString()));
    if (older.isPresent() && !kind.problemsWith(spec, older.get()).isEmpty()) {
      // A spec that fits neither revision is itself invalid, so its failure must not count against
      // the rollout.
      Problem.refuseAny(kind.problemsWith(spec, newest));
      older = Optional.empty();
    }
    var chosen =
        older.filter(it -> !goesOn(template, revisionOf(it), revisionOf(newest))).orElse(newest);
    status.followingTemplate(revisionOf(chosen));
    return dependencies.with(reference, chosen);
  }

  private boolean goesOn(ChandlerObject<?> template, String older, String newest) {
    var last = Revisions.ofTemplate(object.status());
    return newest.equals(older)
        || newest.equals(last.target())
        || newest.equals(last.applied())
        || hasTurn(template, newest);
  }

  private static String revisionOf(Outputs template) {
    return template.text(Status.REVISION).orElseThrow();
  }

  private boolean hasTurn(ChandlerObject<?> source, String revision) {
    return new RolloutTracker(kinds, reader, source, revision).isTurnOf(ObjectKey.of(object));
  }

  private boolean isHealthy() {
    var last = object.status();
    return last.is(Status.READY)
        || (last.is(Status.AVAILABLE)
            && (last.hasReason(Reason.Planning.name()) || last.hasReason(Reason.Applying.name())));
  }
}
