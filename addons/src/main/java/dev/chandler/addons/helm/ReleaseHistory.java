package dev.chandler.addons.helm;

import com.google.common.collect.Iterables;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.api.Addon;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The revisions of a release, oldest first. They show how far Helm got, even after a crash. */
public final class ReleaseHistory {
  private final Kube kube;
  private final ReleaseId place;
  private final List<Revision> revisions;

  public ReleaseHistory(Kube kube, ReleaseId place) {
    this.kube = kube;
    this.place = place;
    this.revisions =
        kube.list("v1", "Secret", place.namespace(), "owner=helm,name=" + place.name()).stream()
            .map(Revision::new)
            .sorted(Comparator.comparingInt(Revision::number))
            .toList();
  }

  /** Reads the revisions again, and fails if one has been added since the plan was made. */
  ReleaseHistory rereadUnchanged() {
    var now = new ReleaseHistory(kube, place);
    if (now.nextNumber() != nextNumber()) {
      throw Failure.inProgress("The release has just changed; planning again");
    }
    return now;
  }

  /** Whether the release exists. A release that was uninstalled with its history kept does not. */
  public boolean exists() {
    return latest().filter(it -> !it.status().equals("uninstalled")).isPresent();
  }

  public boolean isOwnedBy(String addon) {
    return exists() && owner().equals(Optional.of(addon));
  }

  /** Returns the name of the Addon that owns the release, if any. */
  public Optional<String> owner() {
    return revisions.reversed().stream()
        .map(it -> it.label(Addon.LABEL))
        .filter(it -> !it.isEmpty())
        .findFirst();
  }

  /**
   * Labels every revision with the Addon's name, because a rollback restores the labels of an old
   * revision.
   */
  public void giveTo(String addon) {
    revisions.forEach(it -> it.relabel(kube, Addon.LABEL, addon));
  }

  public Failure notOurs() {
    return Failure.permanent(
        Reason.NameTaken,
        "Release "
            + place
            + " exists, and belongs to "
            + owner().map(it -> "Addon " + it).orElse("someone else")
            + "; it is left alone",
        "Choose another spec.releaseName or spec.namespace, or take it over with spec.adopt.");
  }

  Optional<Revision> latest() {
    return Optional.ofNullable(Iterables.getLast(revisions, null));
  }

  /** Returns the deployed revision, even if later revisions have failed. */
  Optional<Revision> deployed() {
    return last(it -> it.status().equals("deployed"));
  }

  Optional<Revision> last(Predicate<Revision> test) {
    return revisions.reversed().stream().filter(test).findFirst();
  }

  boolean hasWorked() {
    return exists()
        && last(it -> Set.of("deployed", "superseded").contains(it.status())).isPresent();
  }

  int nextNumber() {
    return latest().map(Revision::number).orElse(0) + 1;
  }

  /** Returns the objects of the deployed revision. */
  ReleaseManifest inForce() {
    return ReleaseManifest.read(deployed().map(Revision::manifest).orElse(""), kube, place);
  }

  /** Returns the objects of the latest revision, whatever its status. */
  ReleaseManifest latestManifest() {
    return ReleaseManifest.read(latest().map(Revision::manifest).orElse(""), kube, place);
  }

  /**
   * Returns every object that may exist: those of the deployed revision, and those of later
   * revisions, which may have been partly applied.
   */
  ReleaseManifest possible() {
    return current()
        .map(it -> ReleaseManifest.read(it.manifest(), kube, place))
        .reduce(ReleaseManifest.EMPTY, ReleaseManifest::plus);
  }

  /**
   * Prepares the revisions for Helm's next command. Afterwards no revision is pending, and none
   * lists an object that Helm must not delete or could not look up.
   */
  void prepare(Predicate<ObjectId> toForget) {
    for (var revision : current().toList()) {
      var manifest = ReleaseManifest.read(revision.manifest(), kube, place);
      var kept = manifest.without(it -> !kube.serves(it) || toForget.test(it));
      revision.rewrite(kube, kept.equals(manifest) ? revision.manifest() : kept.text());
    }
  }

  /**
   * Deletes all revisions but the latest. Helm limits the history of upgrades, but not that of an
   * install that is retried many times.
   */
  void dropAllButLatest() {
    revisions.reversed().stream().skip(1).forEach(it -> it.delete(kube));
  }

  private Stream<Revision> current() {
    int since = deployed().map(Revision::number).orElse(0);
    return revisions.stream().filter(it -> exists() && it.number() >= since);
  }
}
