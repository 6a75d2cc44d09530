package dev.chandler.operator.cluster;

import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.manifests.EphemeralNamespace;
import dev.chandler.manifests.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/**
 * Keeps {@link Annotations#EPHEMERAL} up to date. A namespace that has stopped matching an Account
 * loses that Account from the annotation, and so stays ordinary even if it matches again.
 */
public final class EphemeralNamespaces implements AutoCloseable {
  private static final String KIND = "Namespace";

  private final NamespaceAnnotation annotation;
  private final Watches watches;
  private final NamespaceOwnership ownership;
  private final KeyedWorkQueue queue;

  public EphemeralNamespaces(
      KubernetesClient client, Watches watches, NamespaceOwnership ownership, InstantSource clock) {
    this.annotation = new NamespaceAnnotation(client, Annotations.EPHEMERAL);
    this.watches = watches;
    this.ownership = ownership;
    this.queue = new KeyedWorkQueue(this::reconcile, clock);
  }

  public void start() {
    queue.open(true);
    watches.namespaces().forEach(this::requeueIfBehind);
  }

  public void requeueDue() {
    queue.requeueDue();
  }

  /** Is told of every change that the watches see. */
  public void changed(ObjectKey key) {
    if (key.kind().equals(KIND) || key.equals(NamespaceOwnership.changeKey(key.name()))) {
      watches.namespace(key.name()).ifPresent(this::requeueIfBehind);
    } else if (key.kind().equals(HasMetadata.getKind(Account.class))) {
      watches.namespaces().forEach(this::requeueIfBehind);
    }
  }

  private void requeueIfBehind(Namespace namespace) {
    if (isBehind(namespace)) {
      queue.requeue(ObjectKey.of(namespace));
    }
  }

  private Optional<String> wanted(Namespace namespace) {
    return EphemeralNamespace.annotationFor(namespace.getMetadata(), watches.accounts());
  }

  private boolean isBehind(Namespace namespace) {
    var present = namespace.getMetadata().getAnnotations().get(Annotations.EPHEMERAL);
    return !namespace.isMarkedForDeletion()
        && !wanted(namespace).equals(Optional.ofNullable(present));
  }

  private Optional<Instant> reconcile(ObjectKey key) {
    try (var visit = ownership.visit(key.name(), NamespaceOwnership.Pace.QUICK)) {
      if (visit.isServed()) {
        watches.namespace(key.name()).filter(this::isBehind).ifPresent(this::annotate);
      }
    }
    return Optional.empty();
  }

  private void annotate(Namespace namespace) {
    // The change that makes this write fail also requeues the namespace.
    var _ = annotation.setIfUnchanged(namespace, wanted(namespace).orElse(null));
  }

  @Override
  public void close() {
    queue.open(false);
  }
}
