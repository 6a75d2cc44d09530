package dev.chandler.sdk.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.runtime.json.StoredJson;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.Phase;
import dev.chandler.sdk.ResourceType;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the objects of one type. It may miss an intermediate state, but never the latest one.
 *
 * <p>The server is asked to end each watch well before a deadline, so a watch that outlasts the
 * deadline is dead. After any failure, the watcher lists the objects again and reports how they
 * differ from what it knew.
 */
public final class Watcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);

  /**
   * How often to list again even without a failure, in case a proxy drops events but ends each
   * watch on time.
   */
  private static final Duration RELIST = Duration.ofMinutes(10);

  private static final Duration MIN_PAUSE = Duration.ofMillis(250);

  /**
   * Which objects to watch.
   *
   * @param namespace empty for all namespaces
   * @param selectors a {@code labelSelector} or a {@code fieldSelector}, or neither
   */
  public record Target(ResourceType type, String namespace, Map<String, String> selectors) {}

  /**
   * An object's last known state, kept in order to report a missed deletion. The JSON is kept as
   * text, which is much smaller than a tree.
   */
  private record Known(String uid, String version, String json) {}

  private final Target target;
  private final WatchStream feed;
  private final Predicate<JsonNode> isWanted;
  private final BiConsumer<Phase, JsonNode> listener;
  private final Map<String, Known> known = new HashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = Thread.ofVirtual().unstarted(this::run);
  private volatile @Nullable String stall;
  private String version = "";
  private String nextPage = "";
  private Duration pause = MIN_PAUSE;

  /**
   * Starts watching.
   *
   * @param isWanted whether to remember the whole object, in case its deletion is missed. For other
   *     objects only the names and labels are kept, since a cluster's pods or Secrets may not fit
   *     in memory.
   * @param listener is called for one change at a time. If it throws, it is called for that change
   *     again.
   */
  public Watcher(
      KubernetesClient client,
      Target target,
      Duration bound,
      Predicate<JsonNode> isWanted,
      BiConsumer<Phase, JsonNode> listener) {
    this.target = target;
    this.feed = new WatchStream(client, target.type().path(target.namespace()), bound);
    this.isWanted = isWanted;
    this.listener = listener;
    thread.start();
  }

  /**
   * Returns why the watcher may be out of date. A reason is present from a failure until a watch
   * works again.
   */
  public Optional<String> stall() {
    return Optional.ofNullable(stall)
        .map(why -> "the watch of " + target.type().plural() + " has stalled: " + why);
  }

  private void run() {
    try {
      do {
        follow();
      } while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException closing) {
      // Nothing is left to do.
    }
  }

  private void follow() throws InterruptedException {
    try {
      list();
      long listed = System.nanoTime();
      while (System.nanoTime() - listed < RELIST.toNanos()
          && !closed.await(MIN_PAUSE.toMillis() / 10, TimeUnit.MILLISECONDS)) {
        watch();
      }
    } catch (IOException e) {
      // 410 Gone only means that our resourceVersion is too old, which the next list fixes.
      if (!(e instanceof WatchStream.Refused refused
          && refused.code == HttpURLConnection.HTTP_GONE)) {
        stall = e.getMessage();
        LOG.warn("{}", stall().orElse(e.toString()));
      }
      var longest = feed.deadline().dividedBy(3);
      pause = pause.multipliedBy(2).compareTo(longest) < 0 ? pause.multipliedBy(2) : longest;
    }
  }

  private void list() throws IOException, InterruptedException {
    var seen = new HashSet<String>();
    var gone = new HashSet<>(known.keySet());
    nextPage = "";
    do {
      feed.read(query(Map.of("limit", "100", "continue", nextPage)), page -> take(page, seen));
    } while (!nextPage.isEmpty());
    gone.removeAll(seen);
    try {
      gone.forEach(this::forget);
    } catch (RuntimeException e) {
      throw new IOException(e.toString(), e);
    }
  }

  private void take(ObjectNode page, Set<String> seen) {
    for (var item : page.path("items")) {
      // The items in a list of a built-in kind have no apiVersion or kind.
      ((ObjectNode) item)
          .put("apiVersion", target.type().apiVersion())
          .put("kind", target.type().kind());
      seen.add(key(item));
      note(item);
    }
    version = page.path("metadata").path("resourceVersion").asText();
    nextPage = page.path("metadata").path("continue").asText("");
  }

  private void watch() throws IOException, InterruptedException {
    var seconds = Math.max(1, feed.deadline().toSeconds() * 2 / 3);
    feed.read(
        query(
            Map.of(
                "watch",
                "true",
                "allowWatchBookmarks",
                "true",
                "resourceVersion",
                version,
                "timeoutSeconds",
                Long.toString(seconds))),
        this::notifyOf);
    recovered();
  }

  private void notifyOf(ObjectNode event) {
    var object = event.path("object");
    switch (event.path("type").asText()) {
      case "ERROR" ->
          throw new UncheckedIOException(
              new WatchStream.Refused(
                  object.path("code").asInt(), object.path("message").asText()));
      case "DELETED" -> {
        listener.accept(Phase.DELETED, object);
        known.remove(key(object));
      }
      case "BOOKMARK" -> {}
      default -> note(object);
    }
    version = object.path("metadata").path("resourceVersion").asText();
    recovered();
  }

  private void note(JsonNode object) {
    var key = key(object);
    var metadata = object.withObjectProperty("metadata");
    metadata.remove("managedFields");
    var uid = metadata.path("uid").asText();
    var now =
        new Known(uid, metadata.path("resourceVersion").asText(), remembered(object).toString());
    var before = known.get(key);
    // If the object was recreated unseen, report the old one's deletion before adding the new one.
    if (before != null && !before.uid().equals(uid)) {
      forget(key);
      before = null;
    }
    if (before == null || !before.version().equals(now.version())) {
      listener.accept(before == null ? Phase.ADDED : Phase.MODIFIED, object);
      known.put(key, now);
    }
  }

  private JsonNode remembered(JsonNode object) {
    if (isWanted.test(object)) {
      return object;
    }
    var outline =
        Trees.JSON
            .createObjectNode()
            .put("apiVersion", target.type().apiVersion())
            .put("kind", target.type().kind());
    outline
        .putObject("metadata")
        .<ObjectNode>setAll(object.withObjectProperty("metadata"))
        .retain("name", "namespace", "uid", "labels");
    return outline;
  }

  private void forget(String key) {
    Optional.ofNullable(known.get(key))
        .ifPresent(it -> listener.accept(Phase.DELETED, StoredJson.object(it.json())));
    known.remove(key);
  }

  private void recovered() {
    stall = null;
    pause = MIN_PAUSE;
  }

  private Map<String, String> query(Map<String, String> more) {
    var query = new HashMap<>(target.selectors());
    query.putAll(more);
    return query;
  }

  /** Returns {@code namespace/name}, which identifies an object among those of its type. */
  static String key(JsonNode object) {
    var metadata = object.path("metadata");
    return metadata.path("namespace").asText("") + "/" + metadata.path("name").asText();
  }

  @Override
  public void close() {
    closed.countDown();
    thread.interrupt();
  }
}
