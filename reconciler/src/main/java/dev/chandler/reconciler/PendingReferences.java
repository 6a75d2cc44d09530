package dev.chandler.reconciler;

import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ReferenceFields;
import dev.chandler.manifests.SpecLayers;
import java.util.List;
import java.util.Optional;

/**
 * Lets a spec name an object by the name to which it is moving. The new name and the edit may
 * arrive in any order, and the access that the old name gave must not be withdrawn in between.
 */
record PendingReferences<S>(KindType<S, ?> kind, ClusterObjects cluster) {
  /**
   * A spec in which the names that are not Available yet are still the old ones.
   *
   * @param obstacle says what keeps the written spec from being in force
   */
  record Held<S>(SpecLayers<S> layers, Optional<Failure> obstacle) {}

  /** The spec to apply now. */
  Held<S> toApply(SpecLayers<S> layers, OwnLedger own) {
    var held = new Held<>(layers, Optional.empty());
    var wanted = kind.logic().references(layers.spec());
    var awaited =
        wanted.stream()
            .filter(it -> cluster.isMovable(it) && cluster.awaited(it).isPresent())
            .toList();
    var basis =
        awaited.isEmpty()
            ? null
            : own.open().flatMap(it -> it.entry().lastAppliedBasis()).orElse(null);
    if (basis == null) {
      return held;
    }
    for (var reference : awaited) {
      var old = oldName(reference, basis, wanted).orElse(null);
      if (old != null) {
        var obstacle =
            Failure.waitingForDependency(
                "Waiting for "
                    + old
                    + " to move to "
                    + reference.name()
                    + ". The rest of this spec is in force");
        held = new Held<>(renamed(held.layers(), reference, old), Optional.of(obstacle));
      }
    }
    return held;
  }

  /**
   * The spec with every old name that a basis has, so that comparing the two shows no withdrawal
   * where only a name has changed.
   */
  SpecLayers<S> spelledAs(LedgerEntry.Basis basis, SpecLayers<S> layers) {
    var wanted = kind.logic().references(layers.spec());
    var result = layers;
    for (var reference : wanted) {
      var old =
          cluster.isMovable(reference) ? oldName(reference, basis, wanted).orElse(null) : null;
      result = old == null ? result : renamed(result, reference, old);
    }
    return result;
  }

  private Optional<Reference> oldName(
      Reference reference, LedgerEntry.Basis basis, List<Reference> wanted) {
    return basis.references().entrySet().stream()
        .filter(it -> !it.getValue().is(Outputs.WITHDRAWN))
        .filter(it -> !wanted.contains(Reference.parse(it.getKey())))
        .filter(
            it ->
                cluster.isMoving(
                    Reference.parse(it.getKey()),
                    it.getValue().text("accountId").orElse(""),
                    reference))
        .map(it -> Reference.parse(it.getKey()))
        .findFirst();
  }

  private SpecLayers<S> renamed(SpecLayers<S> layers, Reference reference, Reference old) {
    return new ReferenceFields<>(kind)
        .renamed(layers.written(), reference, old.name())
        .map(it -> new SpecLayers<>(kind, it, layers.presetName(), layers.preset()))
        .orElse(layers);
  }
}
