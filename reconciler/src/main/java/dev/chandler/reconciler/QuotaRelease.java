package dev.chandler.reconciler;

import dev.chandler.core.Failure;
import dev.chandler.core.MoveRecord;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ProvidesAccount;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.manifests.quota.Caps;
import dev.chandler.manifests.quota.Usage;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.quota.Tally;
import java.util.Map;

/**
 * Gives back the share of an object whose resource has been destroyed, forgotten or moved, which
 * wakes the objects that wait for room. A retained resource keeps its share.
 */
record QuotaRelease(ClusterReader reader, Environment environment) {
  /** Looks in every Account with such a cap, since no record says any more which the object had. */
  void of(ObjectKey key) {
    var kinds = environment.kinds();
    kinds.stream()
        .filter(it -> it.logic() instanceof ProvidesAccount)
        .flatMap(it -> reader.listWithoutSubscribing(it).stream())
        .filter(it -> Caps.areSetOn(key.kind(), it.getSpec()))
        .map(it -> new Tally.Id(it.getMetadata().getName(), key.namespace(), key.kind()))
        .forEach(
            id ->
                environment
                    .tallies()
                    .update(
                        id,
                        it ->
                            it.shares().containsKey(key.name())
                                    && hasNothing(kinds.get(key.kind()), key, id.account())
                                ? it.with(key.name(), Usage.NONE)
                                : it));
  }

  /** A Ledger that cannot be read must not block a deletion, so its share waits for a recount. */
  private boolean hasNothing(KindType<?, ?> kind, ObjectKey key, String account) {
    try {
      return new ClusterObjects(key.namespace(), reader, environment)
          .proven(ReferenceResolver.account(account))
          .map(it -> environment.ledgers().open(key, LedgerLocation.accountId(it)))
          .filter(it -> !new RunningSpecs<>(kind, it, Map.of()).hasResources())
          .filter(it -> new MoveRecord(it.entry()).hasLeft() || !isDeclared(kind, key))
          .isPresent();
    } catch (Failure unreadable) {
      return false;
    }
  }

  private boolean isDeclared(KindType<?, ?> kind, ObjectKey key) {
    return environment
        .api()
        .fetch(kind, key)
        .filter(it -> !it.object().isMarkedForDeletion())
        .isPresent();
  }
}
