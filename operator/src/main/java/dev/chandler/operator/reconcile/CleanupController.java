package dev.chandler.operator.reconcile;

import dev.chandler.api.CleanupRequest;
import dev.chandler.core.Backoff;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.reconciler.Cleanup;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Carries out each CleanupRequest, and deletes those that their callers have left behind. */
final class CleanupController implements Controller.Logic<CleanupRequest> {
  private final KubernetesClient client;
  private final Environment environment;
  private final Map<ObjectKey, Backoff> backoffs = new ConcurrentHashMap<>();

  CleanupController(KubernetesClient client, Environment environment) {
    this.client = client;
    this.environment = environment;
  }

  @Override
  public InformerConfiguration<CleanupRequest>.Builder watched() {
    return ShortLived.watched(CleanupRequest.class);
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
    var shortLived = new ShortLived<>(resource, clock);
    if (request.hasEnded()) {
      return shortLived.expire(request);
    }
    var backoff = backoffs.computeIfAbsent(ObjectKey.of(request), _ -> new Backoff(clock));
    Consumer<CleanupRequest.Answer> store =
        answer -> {
          shortLived.answer(answer);
          request.setStatus(answer);
        };
    store.accept(new Cleanup(request, reader, environment, backoff).run(store));
    // The work may have taken longer than a request lives, and its caller has yet to read this.
    return Optional.of(
        request.hasEnded()
            ? ShortLived.LIFETIME
            : Duration.between(clock.instant(), backoff.nextAttempt()));
  }

  @Override
  public void forget(ObjectKey key) {
    backoffs.remove(key);
  }
}
