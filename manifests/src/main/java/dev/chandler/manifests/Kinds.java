package dev.chandler.manifests;

import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Reference;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The registry of kinds. The reconciler, RBAC, the webhook and the CLI all work from one of these.
 */
public final class Kinds {
  private final List<KindType<?, ?>> all;

  /**
   * The function lists the kinds. It is given this registry, for the kinds that look others up;
   * they must not use it until this constructor has returned.
   */
  public Kinds(Function<Kinds, List<KindType<?, ?>>> listing) {
    all = List.copyOf(listing.apply(this));
  }

  public List<KindType<?, ?>> all() {
    return all;
  }

  public Stream<KindType<?, ?>> stream() {
    return all.stream();
  }

  /** Finds a kind by its name, in any letter case. */
  public Optional<KindType<?, ?>> named(String name) {
    return stream().filter(it -> it.name().equalsIgnoreCase(name)).findFirst();
  }

  /** The kind of this name, which must be one of Chandler's. */
  public KindType<?, ?> get(String name) {
    return named(name).orElseThrow(() -> new IllegalArgumentException("There is no kind " + name));
  }

  /** The objects whose deletion this one holds up. */
  public List<Reference> pinnedBy(ChandlerObject<?> object) {
    return get(object.getKind()).pinned(object.getSpec());
  }

  /** The object that a reference means, when an object in this namespace makes it. */
  public ObjectKey key(Reference reference, String namespace) {
    return named(reference.kind()).map(KindType::isCloud).orElse(true)
        ? new ObjectKey(reference.kind(), reference.namespace(namespace), reference.localName())
        : new ObjectKey(reference.kind(), "", reference.name());
  }
}
