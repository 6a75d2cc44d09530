package dev.chandler.reconciler;

import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Action;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether this cluster, and the object's current namespace, own the resources that a Ledger
 * describes. An address contains neither the cluster's id nor the namespace's UID, so that a
 * rebuilt cluster finds its resources again. But a copy of the cluster, or a new namespace with an
 * old name, would find them too.
 *
 * @param claim this cluster's claim to the object's Account; empty if that Account's own Ledger is
 *     a copy of another cluster's
 * @param namespace empty for a cluster-scoped object
 */
record Ownership(
    String cluster, Optional<ClusterClaim> claim, Optional<LedgerEntry.Namespace> namespace) {
  static Ownership of(Object spec, ClusterObjects objects, String cluster) {
    return new Ownership(
        cluster,
        spec instanceof PlacedSpec placed
            ? objects.claimTo(objects.resolver().key(ReferenceResolver.accountOf(placed)))
            : claimOf(null, cluster),
        spec instanceof CloudSpec ? objects.namespace() : Optional.empty());
  }

  /** An Ownership that can answer only questions about the namespace. It reads no Account. */
  static Ownership ofNamespace(ClusterObjects objects, String cluster) {
    return new Ownership(cluster, Optional.empty(), objects.namespace());
  }

  /**
   * This cluster's claim, given the owner in an Account's Ledger. A Ledger that names no owner
   * belongs to this cluster.
   */
  static Optional<ClusterClaim> claimOf(LedgerEntry.@Nullable Owner account, String cluster) {
    if (account == null) {
      return Optional.of(new ClusterClaim(cluster, 0));
    }
    return Optional.ofNullable(account.claim()).filter(it -> it.cluster().equals(cluster));
  }

  /** Whether another cluster owns the object's resources, as far as the Ledgers say. */
  boolean isStandby(LedgerEntry entry, Ledgers.Storage storage) {
    if (storage != Ledgers.Storage.IN_CLUSTER) {
      return storage == Ledgers.Storage.FOREIGN_REMOTE;
    }
    var owner = entry.owner();
    return claim.isEmpty()
        || (owner != null && owner.claim() != null && claim.get().yieldsTo(owner.claim()));
  }

  /**
   * The action that takes over the resources left by an earlier namespace of the same name, if
   * there are any.
   */
  Optional<Action> inheritance(KindType<?, ?> kind, LedgerEntry entry) {
    var owner = entry.owner();
    var now = namespace.map(LedgerEntry.Namespace::uid).orElse("");
    var resources = new RecordedResources(kind, entry);
    if (owner == null
        || owner.namespace() == null
        || !owner.cluster().equals(cluster)
        || now.equals(owner.namespace().uid())
        || !resources.any()) {
      return Optional.empty();
    }
    var earlier = owner.namespace();
    var what =
        kind.name()
            + " "
            + resources.name()
            + " and its data from an earlier namespace with the same name, which was created on "
            + earlier.created()
            + entry
                .recorded(LedgerFact.RETAINED_AT)
                .filter(it -> !it.isEmpty())
                .map(it -> " and retained it on " + it)
                .orElse("");
    return Optional.of(
        new Action(
            Action.Verb.INHERIT,
            what,
            false,
            List.of(new Action.Difference("namespace", earlier.uid(), now, false))));
  }

  /**
   * Records this cluster and namespace as the owners. For a Ledger in a remote store, the claim for
   * the resources' tags is not changed, because the store itself names its owner.
   */
  void record(Ledger ledger, Ledgers.Storage storage) {
    var before = ledger.entry().owner();
    var tag =
        storage == Ledgers.Storage.IN_CLUSTER
            ? claim.orElse(null)
            : before == null ? null : before.claim();
    ledger.keep(new LedgerEntry.Owner(cluster, tag, namespace.orElse(null)));
  }
}
