package dev.chandler.reconciler;

import static java.util.stream.Collectors.toSet;

import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.Requests;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the objects, live or retained, whose Ledgers say that they use an object's resource. */
record Referrers(ClusterReader reader, Environment environment) {
  /**
   * One such object.
   *
   * @param references how it names the object, which may be by former names
   */
  record Referrer(
      Address address,
      KindType<?, ?> kind,
      LedgerEntry entry,
      List<Reference> references,
      boolean isLive) {}

  List<Referrer> inItsNamespace(Ledger used) {
    return find(used, it -> it.namespace().equals(used.address().namespace()));
  }

  /** All of them, except live objects whose use only their Preset shows. */
  List<Referrer> anywhere(Ledger used) {
    var names = names(used);
    return find(
        used,
        it ->
            it.namespace().equals(used.address().namespace())
                || live(it).map(object -> mentions(object, names)).orElse(true));
  }

  private Set<ObjectKey> names(Ledger used) {
    return Stream.concat(
            Stream.of(used.address()),
            environment.ledgers().aliases(used.entry(), Ledgers.keyOf(used.address())).stream())
        .map(Ledgers::keyOf)
        .collect(toSet());
  }

  private boolean mentions(ChandlerObject<?> object, Set<ObjectKey> names) {
    var kinds = environment.kinds();
    var key = ObjectKey.of(object);
    return names.stream().anyMatch(it -> object.status().uses().contains(it.toString()))
        || kinds.get(key.kind()).referencesIfValid(key.name(), object.getSpec()).stream()
            .anyMatch(it -> names.contains(kinds.key(it, key.namespace())));
  }

  private Optional<ChandlerObject<?>> live(Address address) {
    return reader
        .object(environment.kinds().get(address.kind()), address.namespace(), address.name())
        .filter(it -> address.cloudAccount().equals(it.status().accountId()));
  }

  private List<Referrer> find(Ledger used, Predicate<Address> which) {
    var names = names(used);
    return environment.ledgers().list().stream()
        .map(ClusterLedgerStore.Listed::address)
        .filter(it -> environment.kinds().named(it.kind()).filter(KindType::isCloud).isPresent())
        .filter(it -> !it.equals(used.address()) && which.test(it))
        .sorted(Comparator.comparing(Address::path))
        .flatMap(it -> referrer(it, names, used.address().namespace()).stream())
        .toList();
  }

  private Optional<Referrer> referrer(Address address, Set<ObjectKey> names, String namespace) {
    LedgerEntry entry;
    try {
      entry = environment.ledgers().open(address).entry();
    } catch (Failure unreadable) {
      // Another tenant's trouble stays with that tenant.
      if (!address.namespace().equals(namespace)) {
        return Optional.empty();
      }
      throw Failure.temporary(
          "The state of " + address.describe() + " cannot be read: " + unreadable.message());
    }
    var kind = environment.kinds().get(address.kind());
    var references =
        linksOf(kind, entry).stream()
            .filter(it -> names.contains(environment.kinds().key(it, address.namespace())))
            .toList();
    return references.isEmpty() || !new RecordedResources(kind, entry).any()
        ? Optional.empty()
        : Optional.of(new Referrer(address, kind, entry, references, live(address).isPresent()));
  }

  /** The objects that a Ledger's resources rest on, or have made requests of. */
  static <S> List<Reference> linksOf(KindType<S, ?> kind, LedgerEntry entry) {
    var inSpecs =
        Stream.concat(Stream.ofNullable(entry.basis()), Stream.ofNullable(entry.earlier()))
            .flatMap(
                basis ->
                    kind.logic().references(basis.spec().as(kind.specType())).stream()
                        .filter(
                            it ->
                                !basis
                                    .references()
                                    .getOrDefault(it.toString(), Dependencies.WITHDRAWN)
                                    .is(Outputs.WITHDRAWN)));
    return Stream.concat(inSpecs, new Requests(entry).made().stream().map(Request::owner))
        .distinct()
        .toList();
  }
}
