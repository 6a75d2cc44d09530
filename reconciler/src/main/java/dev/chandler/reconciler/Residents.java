package dev.chandler.reconciler;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.LivesInHost;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The objects that live inside one object's resource, as a database lives in its server. They may
 * name it in their specs or through a Preset, and by any name that it has had. An answer subscribes
 * to the changes of every object that may be one, since the Guard may hold the host for its sake.
 *
 * <p>Only the host's own namespace counts, so that no other can hold it up by naming it. A shared
 * host is never throwaway, and the Guard protects the data that others have in it.
 *
 * <p>The index of {@code status.uses} cannot find residents. It lists only objects that answer
 * requests, and lacks any user whose status has been lost.
 *
 * @param host the host's Ledger
 * @param cluster the view from the host's namespace
 */
record Residents(
    Ledger host, ClusterObjects cluster, ClusterReader reader, Environment environment) {
  /**
   * An object that names the host, or may do so.
   *
   * @param isRecorded whether its Ledger has a resource, or cannot be read
   */
  private record Resident(ChandlerObject<?> object, boolean isRecorded) {
    boolean mayHaveData() {
      return isRecorded || object.status().name() != null;
    }
  }

  static Residents of(Deletion<?> host) {
    return new Residents(host.ledger(), host.cluster(), host.reader(), host.environment());
  }

  /** What an object pins. Only its Ledger has the specs into which its Preset has been merged. */
  static Stream<Reference> hostsOf(KindType<?, ?> kind, Object spec, Optional<LedgerEntry> entry) {
    var applied =
        entry.stream()
            .flatMap(
                it -> Stream.concat(Stream.ofNullable(it.basis()), Stream.ofNullable(it.earlier())))
            .map(it -> it.spec().as(kind.specType()));
    return Stream.concat(Stream.of(spec), applied).flatMap(it -> kind.pinned(it).stream());
  }

  /** One that has, or may have, something inside the host. */
  Optional<ObjectKey> any() {
    return first(Resident::mayHaveData);
  }

  /**
   * One that is going too, and names no host. It may reach this one through a Secret, which only
   * the host's resource can show.
   */
  Optional<ObjectKey> possible() {
    return candidates()
        .filter(it -> pinnedBy(it).isEmpty() && it.status().name() != null)
        .filter(it -> it.isMarkedForDeletion() || it.status().throwaway() != null)
        .map(ObjectKey::of)
        .filter(this::exists)
        .findFirst();
  }

  /** One that is not throwaway, and so outlasts the namespace's ttl. */
  Optional<ObjectKey> lasting() {
    return first(it -> it.object().status().throwaway() == null && it.mayHaveData());
  }

  /** One that is being deleted, or is about to be along with its namespace. */
  Optional<ObjectKey> departing() {
    return first(it -> it.object().isMarkedForDeletion() || isNamespaceGoing());
  }

  private boolean isNamespaceGoing() {
    return reader
        .namespace(host.address().namespace())
        .filter(it -> it.isMarkedForDeletion())
        .isPresent();
  }

  private Optional<ObjectKey> first(Predicate<Resident> wanted) {
    return candidates()
        .filter(it -> asResident(it).filter(wanted).isPresent())
        .map(ObjectKey::of)
        .filter(this::exists)
        .findFirst();
  }

  /** The objects of the host's namespace whose kinds can live in it, in a fixed order. */
  private Stream<ChandlerObject<?>> candidates() {
    var all =
        environment.kinds().stream()
            .filter(
                it ->
                    it.logic() instanceof LivesInHost<?> logic
                        && logic.hostKind().equals(host.address().kind()))
            .flatMap(it -> reader.listWithoutSubscribing(it).stream())
            .toList();
    all.stream()
        .filter(it -> namesHost(it) || (isInHostsNamespace(it) && pinnedBy(it).isEmpty()))
        .forEach(it -> reader.subscribe(ObjectKey.of(it)));
    return all.stream()
        .filter(this::isInHostsNamespace)
        .sorted(Comparator.comparing(it -> ObjectKey.of(it).toString()));
  }

  /** This read subscribes, and leaves out an object whose deletion would have been missed. */
  private boolean exists(ObjectKey key) {
    return reader
        .object(environment.kinds().get(key.kind()), key.namespace(), key.name())
        .isPresent();
  }

  private boolean isInHostsNamespace(ChandlerObject<?> object) {
    return ObjectKey.of(object).namespace().equals(host.address().namespace());
  }

  private List<Reference> pinnedBy(ChandlerObject<?> object) {
    return hostsOf(environment.kinds().get(object.getKind()), object.getSpec(), Optional.empty())
        .toList();
  }

  private boolean namesHost(ChandlerObject<?> object) {
    return pinnedBy(object).stream().anyMatch(it -> isHost(it, object));
  }

  private Optional<Resident> asResident(ChandlerObject<?> object) {
    var kind = environment.kinds().get(object.getKind());
    Optional<LedgerEntry> entry;
    try {
      entry = entryOf(object);
    } catch (Failure unreadable) {
      return Optional.of(new Resident(object, true))
          .filter(_ -> pinnedBy(object).isEmpty() || namesHost(object));
    }
    var isFormerName = entry.flatMap(it -> new MoveRecord(it).movedTo()).isPresent();
    if (isFormerName
        || hostsOf(kind, object.getSpec(), entry).noneMatch(it -> isHost(it, object))) {
      return Optional.empty();
    }
    var isRecorded = entry.filter(it -> new RecordedResources(kind, it).any()).isPresent();
    return Optional.of(new Resident(object, isRecorded));
  }

  /** An object whose status has been lost still has its Ledger, where its Account points. */
  private Optional<LedgerEntry> entryOf(ChandlerObject<?> object) {
    var account = cluster.proven(ReferenceResolver.accountOf((PlacedSpec) object.getSpec()));
    var now = account.map(LedgerLocation::accountId);
    return Optional.ofNullable(object.status().accountId())
        .or(() -> now)
        .map(
            id ->
                LedgerLocation.in(
                    environment.ledgers(),
                    ObjectKey.of(object),
                    id,
                    account.filter(_ -> now.equals(Optional.of(id)))))
        .map(it -> it.open().entry());
  }

  private boolean isHost(Reference reference, ChandlerObject<?> from) {
    var own = Ledgers.keyOf(host.address());
    var named = environment.kinds().key(reference, ObjectKey.of(from).namespace());
    return named.equals(own)
        || environment.ledgers().aliases(host.entry(), own).stream()
            .map(Ledgers::keyOf)
            .anyMatch(named::equals);
  }
}
