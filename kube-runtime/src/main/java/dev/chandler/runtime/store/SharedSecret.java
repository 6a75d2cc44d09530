package dev.chandler.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Base64;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A Secret with text values, which several replicas update by compare-and-set. The first write
 * creates it.
 *
 * @param labels the labels that the Secret is created with
 */
public record SharedSecret(
    KubernetesClient client, String namespace, String name, Map<String, String> labels) {
  /**
   * Each conflict means that another writer succeeded, so only a great many concurrent writers
   * could use up these attempts.
   */
  private static final int ATTEMPTS = 100;

  /** Runs a write, and retries it when it fails with a conflict. */
  public static <T> T retryingConflicts(Supplier<T> write) {
    for (int attempt = 1; ; attempt++) {
      try {
        return write.get();
      } catch (KubernetesClientException e) {
        if (e.getCode() != HttpURLConnection.HTTP_CONFLICT || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** Returns the Secret's content, or an empty map if the Secret does not exist. */
  public Map<String, String> read() {
    return content(get());
  }

  /**
   * Applies a change and returns the new content. Writes nothing if the function changes nothing.
   */
  public Map<String, String> update(UnaryOperator<Map<String, String>> change) {
    return retryingConflicts(
        () -> {
          var stored = get();
          var before = content(stored);
          var after = change.apply(before);
          if (after.equals(before)) {
            return before;
          }
          if (stored == null) {
            var fresh =
                new SecretBuilder()
                    .withNewMetadata()
                    .withNamespace(namespace)
                    .withName(name)
                    .withLabels(labels)
                    .endMetadata();
            client.resource(fresh.withData(encoded(after)).build()).create();
          } else {
            client.resource(stored.edit().withData(encoded(after)).build()).update();
          }
          return after;
        });
  }

  private static Map<String, String> content(@Nullable Secret secret) {
    return secret == null
        ? Map.of()
        : transformed(secret.getData(), it -> new String(Base64.getDecoder().decode(it), UTF_8));
  }

  private @Nullable Secret get() {
    return client.secrets().inNamespace(namespace).withName(name).get();
  }

  private static Map<String, String> encoded(Map<String, String> content) {
    return transformed(content, it -> Base64.getEncoder().encodeToString(it.getBytes(UTF_8)));
  }

  private static Map<String, String> transformed(
      Map<String, String> map, UnaryOperator<String> change) {
    return map.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, it -> change.apply(it.getValue())));
  }

  @Override
  public String toString() {
    return "Secret " + namespace + "/" + name;
  }
}
