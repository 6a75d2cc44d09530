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
 * Decides whether this cluster, and the object's present namespace, own what a Ledger describes. An
 * address names neither of them, so that a rebuilt cluster finds its resources again. But a copy of
 * the cluster, or a new namespace with an old name, would find them too.
 *
 * @param claim this cluster's claim to the object's Account; empty if that Account's own Ledger is
 *     a copy of another cluster's
 * @param namespace empty for an object that has none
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

  /** For questions about the namespace alone. It reads no Account. */
  static Ownership ofNamespace(ClusterObjects objects, String cluster) {
    return new Ownership(cluster, Optional.empty(), objects.namespace());
  }

  /**
   * This cluster's claim, from the owner in an Account's Ledger. A Ledger that names no owner is
   * this cluster's.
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

  /** The action of taking over what an earlier namespace of this name left, if it left anything. */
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
            + " and its data, from the namespace of this name that was made on "
            + earlier.created()
            + entry
                .recorded(LedgerFact.RETAINED_AT)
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
   * Records this cluster and namespace as the owners. A remote store names its owner itself, so
   * then the tags stay as they are.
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
