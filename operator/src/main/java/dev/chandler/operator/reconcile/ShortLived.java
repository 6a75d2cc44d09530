package dev.chandler.operator.reconcile;

import dev.chandler.core.Json;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A request of the CLI's. It is answered once, and deleted if its caller leaves it behind. */
record ShortLived<R extends CustomResource<?, ?>>(Resource<R> resource, InstantSource clock) {
  private static final Duration LIFETIME = Duration.ofMinutes(15);

  /** Answers the request unless it has an answer. Returns how long it has left to live. */
  Optional<Duration> serve(Function<R, Object> answer) {
    var request = resource.get();
    if (request == null) {
      return Optional.empty();
    }
    var left =
        Duration.between(
            clock.instant(),
            Instant.parse(request.getMetadata().getCreationTimestamp()).plus(LIFETIME));
    if (!left.isPositive()) {
      resource.delete();
      return Optional.empty();
    }
    if (request.getStatus() == null) {
      resource
          .subresource("status")
          .patch(
              PatchContext.of(PatchType.JSON_MERGE),
              Json.write(Map.of("status", answer.apply(request))));
    }
    return Optional.of(left);
  }
}
