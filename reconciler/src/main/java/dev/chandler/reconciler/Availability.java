package dev.chandler.reconciler;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;

/** Says whether a referrer can use an object yet, and if not, what it waits for. */
record Availability(Kinds kinds, SeenObjects seen, ClusterReader reader) {
  /**
   * Says what the referrer must wait for, if anything.
   *
   * @param key the object that the reference leads to
   * @param referrerIsNew whether the referrer has nothing in the cloud yet
   */
  Optional<String> awaited(Reference reference, ObjectKey key, boolean referrerIsNew) {
    var target = seen.find(key).orElse(null);
    if (target == null) {
      return Optional.of(reference + ", which does not exist" + hintFor(reference));
    }
    if (!target.status().is(Status.AVAILABLE)) {
      return Optional.of(reference + " to be Available");
    }
    if (referrerIsNew && target.isMarkedForDeletion()) {
      return Optional.of(reference + ", which is being deleted");
    }
    // A new object waits for an edit that was applied together with it, such as a new name prefix.
    return referrerIsNew && isBusy(target) && !waitsForALink(target)
        ? Optional.of(reference + " to finish its change")
        : Optional.empty();
  }

  /**
   * Whether an object's outputs may be about to change. An object that is rolling out is not busy,
   * because its outputs have already changed.
   */
  static boolean isBusy(ChandlerObject<?> object) {
    var status = object.status();
    return !Objects.equals(status.observedGeneration(), object.getMetadata().getGeneration())
        || (status.is(Status.RECONCILING) && !status.hasReason(Reason.RollingOut.name()));
  }

  /** Such a wait may last as long as another team likes, and changes no output. */
  private boolean waitsForALink(ChandlerObject<?> object) {
    return kinds.get(object.getKind()).answersRequests()
        && object.currently(Status.RECONCILING)
        && object.status().hasReason(Reason.WaitingForDependency.name());
  }

  /** What a reference to an object that does not exist may have meant, to end a message with. */
  String hintFor(Reference reference) {
    var kind = kinds.get(reference.kind());
    if (reference.namespace("").equalsIgnoreCase(reference.kind())) {
      return " (what comes before the slash is a namespace, and not a kind)";
    }
    if (!kind.isCloud() || reference.name().contains("/")) {
      return "";
    }
    return reader.listWithoutSubscribing(kind).stream()
        .filter(it -> it.getMetadata().getName().equals(reference.name()))
        .filter(
            it ->
                it.getSpec() instanceof SharedSpec shared
                    && seen.selection()
                        .filter(test -> test.test(shared.sharedNamespaces()))
                        .isPresent())
        .map(it -> it.getMetadata().getNamespace() + "/" + reference.name())
        .min(Comparator.naturalOrder())
        .map(it -> " (for the shared one, write " + it + ")")
        .orElse("");
  }
}
