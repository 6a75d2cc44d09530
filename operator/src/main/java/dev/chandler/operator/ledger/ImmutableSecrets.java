package dev.chandler.operator.ledger;

import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.function.Supplier;

/** Secrets that are made once and never changed. */
final class ImmutableSecrets {
  private ImmutableSecrets() {}

  /**
   * Creates the Secret unless it exists, and returns its content. If two callers race, both get the
   * content that the winner wrote.
   */
  static Map<String, String> createOnce(
      KubernetesClient client,
      String namespace,
      String name,
      Supplier<Map<String, String>> content) {
    var stored = client.secrets().inNamespace(namespace).withName(name);
    var existing = stored.get();
    if (existing != null) {
      return Secrets.content(existing);
    }
    var secret = Secrets.of(namespace, name, content.get());
    secret.setImmutable(true);
    return Secrets.content(client.resource(secret).createOr(_ -> stored.require()));
  }
}
