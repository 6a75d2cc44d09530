package dev.chandler.reconciler;

import com.google.common.base.Strings;
import dev.chandler.api.PlacedObject;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Optional;

/**
 * What other objects have proven, as one namespace may use it. It comes from their Ledgers and not
 * their statuses, since a tenant may be able to write a status.
 */
record ProvenOutputs(String namespace, SeenObjects seen, Ledgers ledgers) {
  /** The outputs of an object that exists. */
  Optional<Outputs> of(ObjectKey key) {
    return seen.find(key)
        .map(
            it -> it instanceof PlacedObject<?> ? Strings.nullToEmpty(it.status().accountId()) : "")
        .flatMap(cloudAccount -> in(cloudAccount, key));
  }

  /** The outputs in a cloud account, even if the object has gone and its resources are retained. */
  Optional<Outputs> in(String cloudAccount, ObjectKey key) {
    var named = ledgers.address(key, cloudAccount);
    var now = MoveRecord.follow(named, seen::entry);
    return Optional.ofNullable(seen.entry(now).proven())
        .filter(_ -> !belongsToAnEarlierNamespace(key, seen.entry(named)))
        .filter(_ -> !belongsToAnEarlierNamespace(Ledgers.keyOf(now), seen.entry(now)))
        .map(LedgerEntry.Proven::outputs);
  }

  boolean belongsToAnEarlierNamespace(ObjectKey key, LedgerEntry entry) {
    var owner = entry.owner();
    return owner != null
        && owner.namespace() != null
        && owner.cluster().equals(ledgers.clusterId())
        && key.namespace().equals(namespace)
        && !seen.namespace().equals(Optional.of(owner.namespace()));
  }
}
