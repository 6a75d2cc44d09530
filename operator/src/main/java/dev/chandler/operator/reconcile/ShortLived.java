package dev.chandler.operator.reconcile;

import dev.chandler.core.Json;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A request of the CLI's. It is answered once, and deleted if its caller leaves it behind. */
record ShortLived<R extends CustomResource<?, ?>>(Resource<R> resource, InstantSource clock) {
  static final Duration LIFETIME = Duration.ofMinutes(15);

  /** Watches requests. A request never changes, so an update matters only if it is a new one. */
  static <R extends CustomResource<?, ?>> InformerConfiguration<R>.Builder watched(Class<R> type) {
    return InformerConfiguration.builder(type)
        .withOnUpdateFilter(
            (now, before) -> !now.getMetadata().getUid().equals(before.getMetadata().getUid()));
  }

  /** Answers the request unless it has an answer. Returns how long it has left to live. */
  Optional<Duration> serve(Function<R, Object> answer) {
    var request = resource.get();
    if (request == null) {
      return Optional.empty();
    }
    var left = expire(request);
    if (left.isPresent() && request.getStatus() == null) {
      answer(answer.apply(request));
    }
    return left;
  }

  /** Deletes the request if its time is over. Otherwise returns how long it has left to live. */
  Optional<Duration> expire(R request) {
    var left =
        Duration.between(
            clock.instant(),
            Instant.parse(request.getMetadata().getCreationTimestamp()).plus(LIFETIME));
    if (!left.isPositive()) {
      resource.delete();
      return Optional.empty();
    }
    return Optional.of(left);
  }

  void answer(Object status) {
    resource
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("status", status)));
  }
}
