package dev.chandler.manifests;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/** Names an object in the cluster. The namespace is empty for a cluster-scoped kind. */
public record ObjectKey(String kind, String namespace, String name) {
  private static final ScopedValue<ObjectKey> CURRENT = ScopedValue.newInstance();

  /** The key of the object that this thread is working on. */
  public static Optional<ObjectKey> current() {
    return CURRENT.isBound() ? Optional.of(CURRENT.get()) : Optional.empty();
  }

  /**
   * Runs the work with this key as the {@link #current} one, so that the work's log lines carry it.
   */
  public void concerning(Runnable work) {
    ScopedValue.where(CURRENT, this).run(work);
  }

  public static ObjectKey of(HasMetadata object) {
    var metadata = object.getMetadata();
    return new ObjectKey(
        object.getKind(), requireNonNullElse(metadata.getNamespace(), ""), metadata.getName());
  }

  public static ObjectKey secret(String namespace, String name) {
    return new ObjectKey("Secret", namespace, name);
  }

  @Override
  public String toString() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }
}
