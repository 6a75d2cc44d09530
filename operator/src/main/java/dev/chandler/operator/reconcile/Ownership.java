package dev.chandler.operator.reconcile;

import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Action;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Entry;
import dev.chandler.core.Fact;
import dev.chandler.core.Ledger;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.ledger.Ledgers;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether this cluster, and the object's present namespace, own what a Ledger describes. An address
 * has neither in it, so that a rebuilt cluster finds everything again; and so a copy of the
 * cluster, or a new namespace with an old name, would too.
 *
 * @param claim this cluster's claim to the object's Account; empty if that Account's own Ledger is
 *     a copy of another cluster's
 * @param namespace empty for an object of the cluster
 */
record Ownership(
    String cluster, Optional<ClusterClaim> claim, Optional<Entry.Namespace> namespace) {
  static Ownership of(Object spec, References references, Ledgers ledgers) {
    var cluster = ledgers.clusterId();
    var account =
        spec instanceof PlacedSpec placed
            ? references.entry("", CloudAccount.of(placed)).owner()
            : null;
    return new Ownership(
        cluster,
        claimOf(account, cluster),
        spec instanceof CloudSpec ? references.namespace() : Optional.empty());
  }

  /** An Account's Ledger that names no cluster is this one's. */
  static Optional<ClusterClaim> claimOf(Entry.@Nullable Owner account, String cluster) {
    if (account == null) {
      return Optional.of(new ClusterClaim(cluster, 0));
    }
    return Optional.ofNullable(account.claim()).filter(it -> it.cluster().equals(cluster));
  }

  /** Whether another cluster owns the object's resources, as far as the Ledgers say. */
  boolean isStandby(Entry entry, Ledgers.Custody custody) {
    if (custody != Ledgers.Custody.IN_CLUSTER) {
      return custody == Ledgers.Custody.ANOTHERS_IN_S3;
    }
    var owner = entry.owner();
    return claim.isEmpty()
        || (owner != null && owner.claim() != null && claim.get().yieldsTo(owner.claim()));
  }

  /** What an earlier namespace of this name, in this cluster, has left in the Ledger. */
  Optional<Action> inheritance(Ledger ledger) {
    var entry = ledger.entry();
    var owner = entry.owner();
    if (owner == null
        || owner.namespace() == null
        || !owner.cluster().equals(cluster)
        || !Holdings.any(entry)) {
      return Optional.empty();
    }
    var earlier = owner.namespace();
    var what =
        ledger.address().kind()
            + " "
            + Holdings.name(entry)
            + " and its data, from the namespace of this name that was made on "
            + earlier.created()
            + entry.recorded(Fact.RETAINED_AT).map(it -> " and retained it on " + it).orElse("");
    var now = namespace.map(Entry.Namespace::uid).orElse("");
    return Optional.of(
            new Action(
                Action.Verb.INHERIT,
                what,
                false,
                List.of(new Action.Difference("namespace", earlier.uid(), now, false))))
        .filter(_ -> !now.equals(earlier.uid()));
  }

  /**
   * Records this cluster and namespace as the owners. In S3 the bucket names the cluster, and no
   * tag does.
   */
  void record(Ledger ledger, Ledgers.Custody custody) {
    var before = ledger.entry().owner();
    var tag =
        custody == Ledgers.Custody.IN_CLUSTER
            ? claim.orElse(null)
            : before == null ? null : before.claim();
    ledger.keep(new Entry.Owner(cluster, tag, namespace.orElse(null)));
  }
}
