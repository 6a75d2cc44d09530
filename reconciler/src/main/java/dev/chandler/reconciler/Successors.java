package dev.chandler.reconciler;

import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Address;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds where a resource has moved, for the objects that refer to it by a former name. Statuses and
 * annotations only say which Ledgers to read, since a tenant may be able to write them.
 *
 * @param entries reads a Ledger, and gives the same entry each time
 */
record Successors(
    KindType<?, ?> kind,
    ClusterReader reader,
    Ledgers ledgers,
    Function<Address, LedgerEntry> entries) {

  /**
   * The address of the former name and of the present one, if the resource has moved.
   *
   * @param object the object that has the name now, if any
   */
  Optional<Map.Entry<Address, Address>> of(ObjectKey key, Optional<ChandlerObject<?>> object) {
    if (object.filter(it -> !new MoveIntent(it).mayHaveLeft()).isPresent()) {
      return Optional.empty();
    }
    var claimants =
        reader.listWithoutSubscribing(kind).stream()
            .filter(it -> new MoveIntent(it).formerNames().contains(key));
    return Stream.concat(object.filter(it -> !isOnlyDeleted(it)).stream(), claimants)
        .flatMap(it -> Stream.ofNullable(it.status().accountId()))
        .distinct()
        .map(it -> ledgers.address(key, it))
        .map(it -> Map.entry(it, MoveRecord.follow(it, entries)))
        .filter(it -> !it.getKey().equals(it.getValue()))
        .findFirst();
  }

  private static boolean isOnlyDeleted(ChandlerObject<?> object) {
    return object.isMarkedForDeletion() && new MoveIntent(object).to().isEmpty();
  }

  /** Whether a resource is on its way from one name to another, or has arrived. */
  boolean leads(Address from, ObjectKey to) {
    var wanted = Optional.of(to);
    var record = new MoveRecord(entries.apply(from));
    return Ledgers.keyOf(MoveRecord.follow(from, entries)).equals(to)
        || record
            .movingTo()
            .or(() -> record.offer().map(MoveRecord.Offer::to))
            .map(Ledgers::keyOf)
            .equals(wanted)
        || reader
            .object(kind, from.namespace(), from.name())
            .flatMap(it -> new MoveIntent(it).to())
            .equals(wanted)
        || (from.namespace().equals(to.namespace())
            && reader
                .object(kind, to.namespace(), to.name())
                .flatMap(it -> new MoveIntent(it).from())
                .equals(Optional.of(Ledgers.keyOf(from))));
  }
}
