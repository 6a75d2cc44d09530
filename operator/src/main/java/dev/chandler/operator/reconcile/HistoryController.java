package dev.chandler.operator.reconcile;

import dev.chandler.api.Api;
import dev.chandler.api.HistoryRequest;
import dev.chandler.core.Failure;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.history.History;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Answers each HistoryRequest once. A request reads only its own namespace's histories, unless it
 * is in Chandler's namespace, where only administrators can make one.
 */
public record HistoryController(KubernetesClient client, Environment environment)
    implements Controller.Logic<HistoryRequest> {
  /** More histories might not fit in a status. */
  private static final int MOST_NAMESPACES = 5;

  @Override
  public InformerConfiguration<HistoryRequest>.Builder watched() {
    return ShortLived.watched(HistoryRequest.class);
  }

  @Override
  public Optional<Duration> reconcile(HistoryRequest cached, ClusterReader reader) {
    return new ShortLived<>(client.resource(cached), environment.clock()).serve(this::answer);
  }

  private HistoryRequest.Answer answer(HistoryRequest request) {
    var asked = request.getSpec();
    var own = request.getMetadata().getNamespace();
    var kind = environment.kinds().named(asked.kind()).orElse(null);
    if (kind == null) {
      return HistoryRequest.Answer.refused(asked.kind() + " is not one of Chandler's kinds");
    }
    var other = asked.inNamespace();
    if ((other != null || !kind.isCloud()) && !own.equals(Api.NAMESPACE)) {
      return HistoryRequest.Answer.refused(
          "only a request in namespace "
              + Api.NAMESPACE
              + " may ask about another namespace, or a cluster-scoped object");
    }
    var histories = environment.histories();
    try {
      if (!kind.isCloud()) {
        var object = new ObjectKey(kind.name(), "", asked.name());
        return answer(List.of(histories.read(new History.Key(object, ""))));
      }
      if (other != null) {
        return answer(histories.inAnyNamespace(new ObjectKey(kind.name(), other, asked.name())));
      }
      // The cache may still have an earlier namespace of this name.
      var uid = client.namespaces().withName(own).require().getMetadata().getUid();
      var object = new ObjectKey(kind.name(), own, asked.name());
      return answer(List.of(histories.read(new History.Key(object, uid))));
    } catch (Failure failure) {
      return HistoryRequest.Answer.refused(failure.advice());
    }
  }

  private static HistoryRequest.Answer answer(List<History> oldestFirst) {
    var all = oldestFirst.stream().mapToInt(it -> it.dropped() + it.entries().size()).sum();
    var shown =
        oldestFirst.stream()
            .skip(Math.max(0, oldestFirst.size() - MOST_NAMESPACES))
            .flatMap(it -> it.entries().stream())
            .toList();
    return new HistoryRequest.Answer(shown, all - shown.size(), "");
  }

  @Override
  public void forget(ObjectKey key) {}
}
