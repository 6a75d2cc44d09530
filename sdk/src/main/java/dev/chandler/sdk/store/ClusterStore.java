package dev.chandler.sdk.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import dev.chandler.runtime.json.Trees;
import dev.chandler.runtime.store.SharedSecret;
import dev.chandler.sdk.Store;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a store's entries in a Secret, as one JSON object under the key {@code entries}. Reads come
 * from a cache. The cache is filled only from a fresh read or write of the Secret, one at a time,
 * so it never goes back to an older state.
 */
public final class ClusterStore implements Store.Backend {
  /** The label on every store's Secret, so that one watch finds them all. */
  public static final String LABEL = "chandler.dev/store";

  private static final Logger LOG = LoggerFactory.getLogger(ClusterStore.class);
  private static final String KEY = "entries";
  private static final int MAX_BYTES = 1 << 20;

  private final SharedSecret cell;
  private final Consumer<Map<String, String>> changed;
  private final Executor announcer =
      Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());
  private volatile Map<String, String> entries;

  /**
   * Reads the store from the named Secret.
   *
   * @param changed is called for each change, in order, on a thread of its own
   */
  public ClusterStore(
      KubernetesClient client,
      String namespace,
      String secret,
      Consumer<Map<String, String>> changed) {
    this.cell = new SharedSecret(client, namespace, secret, Map.of(LABEL, "true"));
    this.changed = changed;
    this.entries = decoded(cell.read());
  }

  @Override
  public Map<String, String> read() {
    return entries;
  }

  @Override
  public synchronized Map<String, String> update(UnaryOperator<Map<String, String>> change) {
    return keep(
        cell.update(
            content -> {
              var before = decoded(content);
              var after = change.apply(before);
              return after.equals(before) ? content : encoded(after);
            }));
  }

  /** Reads the Secret again. Call this when a watch has seen the Secret change. */
  public synchronized void refresh() {
    var _ = keep(cell.read());
  }

  private Map<String, String> keep(Map<String, String> content) {
    var latest = decoded(content);
    if (!latest.equals(entries)) {
      entries = latest;
      announcer.execute(() -> announce(latest));
    }
    return latest;
  }

  private void announce(Map<String, String> latest) {
    try {
      changed.accept(latest);
    } catch (RuntimeException e) {
      LOG.error("A subscriber of {} failed", cell, e);
    }
  }

  private Map<String, String> encoded(Map<String, String> all) {
    var json = Trees.JSON.valueToTree(new TreeMap<>(all)).toString();
    if (json.getBytes(UTF_8).length > MAX_BYTES) {
      throw new IllegalArgumentException(
          "The store in " + cell + " would be over its limit of 1 MiB, and is unchanged");
    }
    return Map.of(KEY, json);
  }

  /**
   * Parses the entries. A damaged store is an error and does not count as empty, since the next
   * write would then lose its content.
   */
  private Map<String, String> decoded(Map<String, String> content) {
    try {
      return Map.copyOf(
          Trees.JSON.readValue(
              content.getOrDefault(KEY, "{}"), new TypeReference<Map<String, String>>() {}));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(
          "The key " + KEY + " of " + cell + " is not a JSON object of strings");
    }
  }
}
