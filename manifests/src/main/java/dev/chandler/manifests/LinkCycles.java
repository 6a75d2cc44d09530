package dev.chandler.manifests;

import dev.chandler.core.Cycle;
import dev.chandler.core.Reference;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds cycles among the objects of one namespace, in which each object would wait for the next.
 * References to other namespaces are not followed, so that no tenant's spec can make another's
 * invalid.
 *
 * @param specs gives an object's spec as it is written, if the object exists
 */
public record LinkCycles(Kinds kinds, Function<ObjectKey, Optional<Object>> specs) {

  public Optional<Cycle> through(ObjectKey start) {
    return kinds.get(start.kind()).isCloud()
        ? Cycle.through(
            "spec",
            shown(start),
            it -> referredBy(kinds.key(Reference.parse(it), start.namespace())))
        : Optional.empty();
  }

  private List<String> referredBy(ObjectKey object) {
    return specs.apply(object).stream()
        .flatMap(it -> kinds.get(object.kind()).referencesIfValid(object.name(), it).stream())
        .filter(it -> kinds.named(it.kind()).filter(KindType::isCloud).isPresent())
        .map(it -> kinds.key(it, object.namespace()))
        .filter(it -> it.namespace().equals(object.namespace()))
        .map(LinkCycles::shown)
        .toList();
  }

  private static String shown(ObjectKey key) {
    return new Reference(key.kind(), key.name()).toString();
  }
}
