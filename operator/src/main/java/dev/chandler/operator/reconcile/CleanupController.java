package dev.chandler.operator.reconcile;

import dev.chandler.api.CleanupRequest;
import dev.chandler.core.Backoff;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.reconciler.Cleanup;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Carries out each CleanupRequest, and deletes those that their callers have left behind. */
final class CleanupController implements Controller.Logic<CleanupRequest> {
  private static final Duration LIFETIME = Duration.ofMinutes(15);

  private final KubernetesClient client;
  private final Environment environment;
  private final Map<ObjectKey, Backoff> backoffs = new ConcurrentHashMap<>();

  CleanupController(KubernetesClient client, Environment environment) {
    this.client = client;
    this.environment = environment;
  }

  @Override
  public InformerConfiguration<CleanupRequest>.Builder watched() {
    return InformerConfiguration.builder(CleanupRequest.class)
        .withOnUpdateFilter(
            (now, before) -> !now.getMetadata().getUid().equals(before.getMetadata().getUid()));
  }

  @Override
  public NamespaceOwnership.Pace pace() {
    return NamespaceOwnership.Pace.SLOW;
  }

  @Override
  public Optional<Duration> reconcile(CleanupRequest cached, ClusterReader reader) {
    var resource = client.resource(cached);
    var request = resource.get();
    if (request == null) {
      return Optional.empty();
    }
    var clock = environment.clock();
    if (request.hasEnded()) {
      var created = Instant.parse(request.getMetadata().getCreationTimestamp());
      if (clock.instant().isAfter(created.plus(LIFETIME))) {
        resource.delete();
      }
      return Optional.of(LIFETIME);
    }
    var backoff = backoffs.computeIfAbsent(ObjectKey.of(request), _ -> new Backoff(clock));
    Consumer<CleanupRequest.Answer> store =
        answer -> {
          resource
              .subresource("status")
              .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("status", answer)));
          request.setStatus(answer);
        };
    store.accept(new Cleanup(request, reader, environment, backoff).run(store));
    return Optional.of(
        request.hasEnded() ? LIFETIME : Duration.between(clock.instant(), backoff.nextAttempt()));
  }

  @Override
  public void forget(ObjectKey key) {
    backoffs.remove(key);
  }
}
