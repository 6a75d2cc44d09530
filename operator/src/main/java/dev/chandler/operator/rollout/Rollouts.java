package dev.chandler.operator.rollout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.chandler.api.Annotations;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.KubernetesEvents;
import dev.chandler.operator.secrets.Checksum;
import dev.chandler.operator.sharing.SharedCopies;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Rolls the workloads of one kind. A workload is rolled once, after its Secrets or ConfigMaps have
 * changed and then stayed unchanged for a few seconds.
 */
public final class Rollouts<R extends HasMetadata> implements Controller.Logic<R> {
  /**
   * A separate field manager, so that whoever applies the workload neither conflicts with
   * Chandler's annotations nor removes them.
   */
  private static final String FIELD_MANAGER = "chandler-rollout";

  private static final Duration QUIET = Duration.ofSeconds(5);

  private record Seen(Map<String, String> checksums, Instant since) {}

  private final Class<R> type;
  private final KubernetesClient client;
  private final Checksum checksum;
  private final SharedCopies sharedCopies;
  private final KubernetesEvents events;
  private final InstantSource clock;
  private final Map<ObjectKey, Seen> changing = new ConcurrentHashMap<>();

  public Rollouts(
      Class<R> type,
      KubernetesClient client,
      Checksum checksum,
      SharedCopies sharedCopies,
      KubernetesEvents events,
      InstantSource clock) {
    this.type = type;
    this.client = client;
    this.checksum = checksum;
    this.sharedCopies = sharedCopies;
    this.events = events;
    this.clock = clock;
  }

  @Override
  public InformerConfiguration<R>.Builder watched() {
    return InformerConfiguration.builder(type)
        .withOnUpdateFilter(
            (now, before) -> !Controller.intent(now).equals(Controller.intent(before)));
  }

  @Override
  public Optional<Duration> reconcile(R object, ClusterReader reader) {
    var workload = Workload.of(object, client);
    workload.copies().forEach(it -> sharedCopies.prepare(it, reader));
    var now = workload.checksums(reader, checksum);
    // A source that is missing for a moment keeps its last checksum.
    var record =
        new TreeMap<>(Maps.filterKeys(workload.startedWith(), workload.followed()::contains));
    now.forEach(record::putIfAbsent);
    var left = workload.isBehind(now) ? untilQuiet(workload.key(), now) : null;
    if (left == null) {
      forget(workload.key());
    } else if (!left.isPositive()) {
      var changed = Maps.difference(record, now).entriesDiffering().keySet();
      record.putAll(now);
      write(object, record, true);
      events.normal(
          object,
          "Rolled",
          "Its pods are being replaced, since these Secrets or ConfigMaps have changed: "
              + String.join(", ", changed));
      return Optional.empty();
    }
    if (!record.equals(workload.startedWith())) {
      write(object, record, false);
    }
    return Optional.ofNullable(left);
  }

  private Duration untilQuiet(ObjectKey key, Map<String, String> checksums) {
    var now = clock.instant();
    var seen =
        requireNonNull(
            changing.merge(
                key,
                new Seen(checksums, now),
                (last, next) -> last.checksums().equals(checksums) ? last : next));
    return Duration.between(now, seen.since().plus(QUIET));
  }

  /**
   * Records the checksums on the workload, and rolls it if asked. A patch that only records is
   * conditional on the resourceVersion. A patch that rolls is not, or it might never succeed on a
   * workload that others keep updating. That is safe, because sending the patch twice changes the
   * template only once.
   */
  private void write(R object, SortedMap<String, String> record, boolean roll) {
    var patch = JsonNodeFactory.instance.objectNode();
    var metadata = object.getMetadata();
    patch
        .withObject("/metadata")
        .put(
            roll ? "uid" : "resourceVersion",
            roll ? metadata.getUid() : metadata.getResourceVersion());
    patch
        .withObject("/metadata/annotations")
        .put(
            Workload.STARTED_WITH,
            Strings.emptyToNull(Joiner.on(',').withKeyValueSeparator('=').join(record)));
    if (roll) {
      patch
          .withObject("/spec/template/metadata/annotations")
          .put(Annotations.CHECKSUM, Json.digest(record));
    }
    client
        .resource(object)
        .patch(
            new PatchContext.Builder()
                .withPatchType(PatchType.JSON_MERGE)
                .withFieldManager(FIELD_MANAGER)
                .build(),
            patch.toString());
  }

  @Override
  public void forget(ObjectKey key) {
    changing.remove(key);
  }
}
