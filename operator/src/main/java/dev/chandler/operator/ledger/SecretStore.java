package dev.chandler.operator.ledger;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.Api;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.LedgerStore;
import dev.chandler.operator.cluster.Secrets;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each Ledger in a Secret of Chandler's namespace. Nothing owns it, so nothing collects it.
 */
public final class SecretStore implements LedgerStore {
  private static final String FIELD = "ledger";
  private static final String LABEL = Api.GROUP + "/ledger";
  private static final String KEY_SECRET = "chandler-ledger-key";

  private final KubernetesClient client;
  private final String namespace;

  public SecretStore(KubernetesClient client, String namespace) {
    this.client = client;
    this.namespace = namespace;
  }

  /** The installation's key, which is made at its first start. */
  public LedgerKey key() {
    return new LedgerKey(
        requireNonNull(Secrets.createOnce(client, namespace, KEY_SECRET, this::newKey).get("key")));
  }

  private Map<String, String> newKey() {
    var any = new ListOptionsBuilder().withLabelSelector(LABEL).withLimit(1L).build();
    if (!client.secrets().inNamespace(namespace).list(any).getItems().isEmpty()) {
      throw new IllegalStateException(
          "Namespace "
              + namespace
              + " has Ledgers but not their key. Restore the Secret "
              + KEY_SECRET
              + ": a new key could open none of them.");
    }
    return Map.of("key", LedgerKey.generate());
  }

  @Override
  public Optional<Stored> read(Address address) {
    return Optional.ofNullable(
            client.secrets().inNamespace(namespace).withName(name(address)).get())
        .map(
            secret ->
                new Stored(
                    secret.getData().getOrDefault(FIELD, ""),
                    secret.getMetadata().getResourceVersion()));
  }

  @Override
  public String write(Address address, String sealed, @Nullable String expected) {
    var secret =
        Secrets.of(namespace, name(address), Map.of())
            .edit()
            .addToData(FIELD, sealed)
            .editMetadata()
            .addToLabels(LABEL, address.kind())
            .addToAnnotations(Api.GROUP + "/address", address.path())
            .withResourceVersion(expected)
            .endMetadata()
            .build();
    try {
      var written =
          expected == null ? client.resource(secret).create() : client.resource(secret).update();
      return written.getMetadata().getResourceVersion();
    } catch (KubernetesClientException e) {
      throw Failure.temporary(
          e.getCode() == 409
              ? "Someone else has written the Ledger; starting again from theirs"
              : "The Ledger could not be written: " + e.getMessage());
    }
  }

  private static String name(Address address) {
    return "ledger-" + address.digest().substring(0, 40);
  }
}
