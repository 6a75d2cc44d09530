package dev.chandler.reconciler;

import dev.chandler.api.CloudSpec;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedObject;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Outputs;
import dev.chandler.core.kind.CloudKind;
import java.time.Instant;
import java.util.Optional;

/** Each method says why a deleted object's resources must be kept, if they must. */
record ReasonsToRetain<S>(Deletion<S> deletion) {
  static final String ANOTHER_CLUSTERS = "another cluster owns the state";

  /** The Guard finds this one, since only the resource itself knows all that is inside it. */
  static final String HOLDS_OTHERS_DATA = "it holds the data of an object that is not throwaway";

  /** For an object in a cloud account. The policy of a throwaway object is only a default. */
  Optional<String> inCloud(PlacedSpec spec, boolean isThrowaway) {
    return inPolicy(spec)
        .filter(_ -> !isThrowaway)
        .or(this::inCrd)
        .or(this::inAccount)
        .or(this::inHost)
        .or(this::inOwnership)
        .or(this::inAdoption)
        .or(this::inProven);
  }

  /** For an object whose resources are in the cluster. */
  Optional<String> inCluster(ManagedSpec spec) {
    return inPolicy(spec).or(this::inCrd).or(this::inAdoption);
  }

  private static Optional<String> inPolicy(ManagedSpec spec) {
    return Optional.of(Retention.BY_POLICY)
        .filter(_ -> spec.deletionPolicy() == DeletionPolicy.Retain);
  }

  /**
   * Deleting a CRD deletes its objects just as a user would. Only the state of the CRD tells the
   * two cases apart.
   */
  private Optional<String> inCrd() {
    var stored = deletion.stored();
    return Optional.ofNullable(stored.object().getMetadata().getDeletionTimestamp())
        .map(Instant::parse)
        .filter(
            deleted ->
                deletion
                    .environment()
                    .api()
                    .crdCreated(stored.kind())
                    .filter(it -> !it.isAfter(deleted))
                    .isEmpty())
        .map(_ -> "it is being deleted only because its CRD is");
  }

  private Optional<String> inAccount() {
    return deletion.spec() instanceof CloudSpec cloud
        ? deletion
            .cluster()
            .resolver()
            .tenancy(cloud)
            .filter(it -> !it.isAdmitted())
            .map(_ -> "its Account does not admit this namespace")
        : Optional.empty();
  }

  /** The removal would use a pinned object's login, which this namespace may no longer use. */
  private Optional<String> inHost() {
    var cluster = deletion.cluster();
    return Residents.hostsOf(deletion.stored().kind(), deletion.spec(), deletion.entryIfReadable())
        .filter(
            it ->
                cluster.find(it).orElse(null) instanceof PlacedObject<?>
                    && cluster.resolver().refusal(it).isPresent())
        .findFirst()
        .map(it -> "its " + it.kind() + " does not admit this namespace");
  }

  private Optional<String> inOwnership() {
    return deletion.isStandby()
        ? Optional.of(ANOTHER_CLUSTERS)
        : deletion
            .ownership()
            .inheritance(deletion.stored().kind(), deletion.ledger().entry())
            .map(_ -> "an earlier namespace of this name retained it");
  }

  private Optional<String> inAdoption() {
    var stored = deletion.stored();
    var migrated = deletion.ledger().draft();
    Retention.migrate(migrated, stored.kind());
    return new Retention(stored.object(), stored.written()).reasonToKeep(migrated.entry());
  }

  /**
   * The Ledger may describe another resource than the object does. That happens when an object
   * reuses a retained object's name but names another resource, and so has created nothing itself.
   */
  private Optional<String> inProven() {
    return Optional.ofNullable(deletion.ledger().entry().proven())
        .flatMap(it -> it.outputs().text("name").filter(name -> isAnother(name, it.outputs())))
        .map(name -> "the state is that of " + name);
  }

  private boolean isAnother(String name, Outputs proven) {
    var status = deletion.stored().object().status();
    return !name.equals(status.name())
        || (deletion.stored().kind().logic() instanceof CloudKind<S> cloud
            && cloud.describesAnotherResource(deletion.spec(), status.region(), proven));
  }
}
