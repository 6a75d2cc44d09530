package dev.chandler.operator.history;

import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.core.Installation;
import dev.chandler.core.Json;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.ledger.SecretPages;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.reconciler.history.Histories;
import dev.chandler.reconciler.history.History;
import dev.chandler.reconciler.history.HistoryStore;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each history in a Secret in Chandler's namespace. The content is not secret, but the
 * operator may already write Secrets there, and no role for viewing may read them.
 */
public record SecretHistoryStore(KubernetesClient client) implements HistoryStore {
  /** Its value is the object's namespace. */
  public static final String LABEL = Api.GROUP + "/history";

  private static final Logger LOG = LoggerFactory.getLogger(SecretHistoryStore.class);
  private static final String CONTENT = "history.json";
  private static final long PAGE_SIZE = 50;

  public static Histories histories(
      KubernetesClient client, Installation installation, InstantSource clock) {
    return new Histories(new SecretHistoryStore(client), installation.key(), clock);
  }

  @Override
  public Optional<Stored> read(History.Key key) {
    return new DirectLookup(client)
        .secret(Api.NAMESPACE, name(key))
        .map(SecretHistoryStore::stored);
  }

  @Override
  public void write(History history, @Nullable String expected) {
    var secret =
        Secrets.of(Api.NAMESPACE, name(history.key()), Map.of(CONTENT, Json.write(history)))
            .edit()
            .editMetadata()
            .addToLabels(LABEL, history.key().object().namespace())
            .withResourceVersion(expected)
            .endMetadata()
            .build();
    var _ = expected == null ? client.resource(secret).create() : client.resource(secret).update();
  }

  @Override
  public void delete(History.Key key, String expected) {
    client
        .secrets()
        .inNamespace(Api.NAMESPACE)
        .withName(name(key))
        .lockResourceVersion(expected)
        .delete();
  }

  @Override
  public void forEach(Optional<String> namespace, Consumer<Stored> action) {
    new SecretPages(client, Api.NAMESPACE, PAGE_SIZE)
        .forEach(
            LABEL + namespace.map("="::concat).orElse(""), it -> ifReadable(it).ifPresent(action));
  }

  private static Optional<Stored> ifReadable(Secret secret) {
    try {
      return Optional.of(stored(secret));
    } catch (Failure damaged) {
      LOG.warn(damaged.message());
      return Optional.empty();
    }
  }

  private static Stored stored(Secret secret) {
    try {
      return new Stored(
          Json.read(Secrets.content(secret).getOrDefault(CONTENT, ""), History.class),
          secret.getMetadata().getResourceVersion());
    } catch (IllegalArgumentException e) {
      throw Failure.temporary(
          "The history in Secret %s/%s is damaged, or is a later release's. Restore that Secret, or delete it to start again"
              .formatted(Api.NAMESPACE, secret.getMetadata().getName()));
    }
  }

  private static String name(History.Key key) {
    var object = key.object();
    var path =
        String.join("/", object.namespace(), key.namespaceUid(), object.kind(), object.name());
    return "history-" + Json.digest(path).substring(0, 40);
  }
}
