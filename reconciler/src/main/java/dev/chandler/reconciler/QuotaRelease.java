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
import dev.chandler.reconciler.quota.TallyExpiry;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Gives back the share of an object whose resource has been destroyed, forgotten or moved, which
 * wakes the objects that wait for room. A retained resource keeps its share.
 */
record QuotaRelease(ClusterReader reader, Environment environment) {
  /**
   * Looks in every Account with such a cap, since no record says any more which the object had.
   * {@link TallyExpiry} deletes the tallies of the others.
   *
   * @throws Failure if the release must be tried again
   */
  void of(ObjectKey key) {
    environment.kinds().stream()
        .filter(it -> it.logic() instanceof ProvidesAccount)
        .flatMap(it -> reader.listWithoutSubscribing(it).stream())
        .filter(it -> Caps.areSetOn(key.kind(), it.getSpec()))
        .map(it -> new Tally.Id(it.getMetadata().getName(), key.namespace(), key.kind()))
        .forEach(id -> release(key, id));
  }

  private void release(ObjectKey key, Tally.Id id) {
    var tallies = environment.tallies();
    Predicate<Tally> hasShare = it -> it.shares().containsKey(key.name());
    // A share that stays need not wait for a recount. Any other must, or that could write it back.
    if (!hasShare.test(tallies.read(id)) || hasNothing(key, id.account())) {
      tallies.update(
          id,
          it ->
              hasShare.test(it) && hasNothing(key, id.account())
                  ? it.with(key.name(), Usage.NONE)
                  : it);
    }
  }

  /** A Ledger that is unreadable for good must not block a deletion, so its share stays. */
  private boolean hasNothing(ObjectKey key, String account) {
    var kind = environment.kinds().get(key.kind());
    try {
      return new ClusterObjects(key.namespace(), reader, environment)
          .proven(ReferenceResolver.account(account))
          .map(it -> environment.ledgers().open(key, LedgerLocation.accountId(it)))
          .filter(it -> !new RunningSpecs<>(kind, it, Map.of()).hasResources())
          .filter(it -> new MoveRecord(it.entry()).hasLeft() || !isDeclared(kind, key))
          .isPresent();
    } catch (Failure unreadable) {
      if (unreadable.isTemporary()) {
        throw unreadable;
      }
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
