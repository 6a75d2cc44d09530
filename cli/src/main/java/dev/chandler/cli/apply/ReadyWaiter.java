package dev.chandler.cli.apply;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.cluster.OnChange;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Watches applied objects until all are Ready, no more progress is possible, or the timeout passes.
 */
final class ReadyWaiter implements AutoCloseable {
  /**
   * How long to wait after the last change before giving up on a stall. Another object from the
   * same apply may be about to clear the stall.
   */
  private static final Duration QUIET = Duration.ofSeconds(3);

  private static final Duration TICK = Duration.ofSeconds(1);

  private final DirectLookup lookup;
  private final Set<ObjectKey> followed = new HashSet<>();
  private final Map<String, SharedIndexInformer<? extends HasMetadata>> informers = new HashMap<>();
  private final Set<ObjectKey> beingDeleted = new HashSet<>();
  private final Semaphore changes = new Semaphore(0);

  ReadyWaiter(KubernetesClient client, List<? extends HasMetadata> applied) {
    lookup = new DirectLookup(client);
    for (var object : applied) {
      for (var type : StatusCollector.types()) {
        if (HasMetadata.getKind(type).equals(object.getKind())
            && HasMetadata.getApiVersion(type).equals(object.getApiVersion())) {
          var key = ObjectKey.of(object);
          followed.add(key);
          if (object.isMarkedForDeletion()) {
            beingDeleted.add(key);
          }
          informers.computeIfAbsent(
              key.kind() + "/" + key.namespace(), _ -> watch(client, type, key.namespace()));
        }
      }
    }
  }

  private <T extends HasMetadata> SharedIndexInformer<T> watch(
      KubernetesClient client, Class<T> type, String namespace) {
    var objects = client.resources(type);
    // A limit makes the first list a consistent one, so it shows nothing older than our writes.
    return (namespace.isEmpty() ? objects : objects.inNamespace(namespace))
        .withLimit(500L)
        .inform(new OnChange<>(_ -> changes.release()));
  }

  /** Waits, and returns the rows as they were when the wait ended, with their warnings. */
  List<Row> follow(Duration timeout, Consumer<List<Row>> shown, InstantSource clock)
      throws InterruptedException {
    var deadline = clock.instant().plus(timeout);
    var lastChange = clock.instant();
    var rows = rows();
    while (!rows.stream().allMatch(Row::isSettled)) {
      shown.accept(rows);
      var now = clock.instant();
      if (!now.isBefore(deadline) || (isStuck(rows) && now.isAfter(lastChange.plus(QUIET)))) {
        break;
      }
      if (changes.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
        changes.drainPermits();
      }
      var latest = rows();
      lastChange = latest.equals(rows) ? lastChange : clock.instant();
      rows = latest;
    }
    var objects = Maps.uniqueIndex(seen(), ObjectKey::of);
    var warnings = new VariableWarnings(lookup);
    return rows.stream()
        .map(
            row ->
                Optional.ofNullable(objects.get(row.key()))
                    .map(it -> warnings.addedTo(row, it))
                    .orElse(row))
        .toList();
  }

  private List<HasMetadata> seen() {
    return informers.values().stream()
        .<HasMetadata>flatMap(informer -> informer.getStore().list().stream())
        .filter(it -> followed.contains(ObjectKey.of(it)))
        .toList();
  }

  private static boolean isStuck(List<Row> rows) {
    return rows.stream().anyMatch(row -> row.state() == Row.State.Stalled)
        && rows.stream().noneMatch(row -> row.state() == Row.State.Working);
  }

  /** Returns a row for each applied object. An object that has since been deleted is not Ready. */
  private List<Row> rows() {
    var seen = seen();
    var unseen = Sets.difference(followed, seen.stream().map(ObjectKey::of).collect(toSet()));
    var missing =
        unseen.stream()
            .map(
                key ->
                    new Row(
                        key.namespace(),
                        key.kind(),
                        key.name(),
                        beingDeleted.contains(key) ? Row.State.Stalled : Row.State.Waiting,
                        beingDeleted.contains(key)
                            ? "Its deletion has finished. Applying it again would make a new one"
                            : "Not found",
                        List.of()));
    var found = new StatusCollector(new ListedLookup(seen, lookup)).rows(seen);
    return Stream.concat(found.stream(), missing).toList();
  }

  @Override
  public void close() {
    informers.values().forEach(SharedIndexInformer::close);
  }
}
