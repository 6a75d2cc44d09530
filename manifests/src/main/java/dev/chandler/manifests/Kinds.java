package dev.chandler.manifests;

import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Reference;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The registry of kinds. The reconciler, RBAC, the webhook and the CLI all work from such a
 * registry.
 */
public final class Kinds {
  private final List<KindType<?, ?>> all;

  /**
   * Builds the registry from a function that lists the kinds. The function is given this registry,
   * for kinds that look up other kinds. They must not use the registry until this constructor has
   * returned.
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

  /** The objects whose deletion this object blocks. */
  public List<Reference> pinnedBy(ChandlerObject<?> object) {
    return get(object.getKind()).pinned(object.getSpec());
  }

  /** The key of the object that a reference points to, when the referrer is in this namespace. */
  public ObjectKey key(Reference reference, String namespace) {
    return named(reference.kind()).map(KindType::isCloud).orElse(true)
        ? new ObjectKey(reference.kind(), reference.namespace(namespace), reference.localName())
        : new ObjectKey(reference.kind(), "", reference.name());
  }
}
