package dev.chandler.reconciler;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The outputs of everything that a spec refers to.
 *
 * <p>An object that grants access is reconciled even if some of its references are unavailable, so
 * that taking access away never waits. It keeps its access to a resource that still exists and is
 * still shared with it, and loses the rest.
 *
 * @param obstacle the failure that says what is missing; it is reported once the rest of the work
 *     is done
 */
record Dependencies(Map<Reference, Outputs> outputs, Optional<Failure> obstacle) {
  static final Outputs WITHDRAWN = new Outputs(Map.of(Outputs.WITHDRAWN, true));

  /**
   * Resolves a spec's references.
   *
   * @throws Failure if a reference is unavailable, and the object cannot be reconciled without it
   */
  static <S> Dependencies of(
      KindType<S, ?> kind,
      S spec,
      ChandlerObject<?> object,
      ClusterObjects cluster,
      Ledgers ledgers) {
    var resolver = cluster.resolver();
    var all = cluster.references(kind, object.getMetadata().getName(), spec);
    var lacking =
        all.stream()
            .filter(it -> resolver.refusal(it).isPresent() || cluster.awaited(it).isPresent())
            .toList();
    if (lacking.isEmpty()) {
      return new Dependencies(
          resolver.resolve(kind, object.getMetadata().getName(), all), Optional.empty());
    }
    var accountId = object.status().accountId();
    var entry =
        accountId != null
                && kind.grantsAccess()
                && !lacking.contains(ReferenceResolver.accountOf((CloudSpec) spec))
            ? ledgers.open(ObjectKey.of(object), accountId).entry()
            : null;
    var basis = entry == null ? null : entry.basis();
    if (entry == null
        || basis == null
        || lacking.stream().anyMatch(it -> isEssentialAndNew(kind, it, entry))) {
      throw obstacle(
          lacking,
          cluster,
          object.status().is(Status.AVAILABLE)
              ? ". Until then the last spec that worked stays in force"
              : "");
    }
    return new Dependencies(
        Maps.toMap(
            all,
            it ->
                lacking.contains(it)
                    ? Withdrawals.byDeleted(it, entry, cluster)
                        .orElseGet(() -> lastKnown(it, basis, cluster))
                    : resolver.outputs(it)),
        Optional.of(obstacle(lacking, cluster, ". The rest of this spec is in force")));
  }

  private static boolean isEssentialAndNew(
      KindType<?, ?> kind, Reference reference, LedgerEntry entry) {
    return kind.logic() instanceof GrantsAccess<?> logic
        && logic.isEssential(reference)
        && Stream.concat(entry.lastAppliedBasis().stream(), Stream.ofNullable(entry.basis()))
            .anyMatch(it -> !it.references().containsKey(reference.toString()));
  }

  Dependencies orWaitingFor(Optional<Failure> other) {
    return new Dependencies(outputs, obstacle.or(() -> other));
  }

  Dependencies with(Reference reference, Outputs other) {
    var all = new HashMap<>(outputs);
    all.put(reference, other);
    return new Dependencies(all, obstacle);
  }

  private static Outputs lastKnown(
      Reference reference, LedgerEntry.Basis basis, ClusterObjects cluster) {
    var resolver = cluster.resolver();
    var last = basis.references().getOrDefault(reference.toString(), WITHDRAWN);
    var stillThere =
        last.text("accountId")
            .flatMap(account -> cluster.provenIn(account, resolver.key(reference)))
            .filter(it -> !it.is(Outputs.WITHDRAWN))
            .isPresent();
    return stillThere && resolver.refusal(reference).isEmpty()
        ? resolver.narrowed(reference, last)
        : last.plus(WITHDRAWN);
  }

  private static Failure obstacle(
      List<Reference> lacking, ClusterObjects cluster, String meanwhile) {
    return lacking.stream()
        .flatMap(it -> cluster.resolver().refusal(it).stream())
        .findFirst()
        .orElseGet(
            () ->
                Failure.waitingForDependency(
                    lacking.stream()
                        .flatMap(it -> cluster.awaited(it).stream())
                        .collect(joining(", and for ", "Waiting for ", meanwhile))));
  }
}
