package dev.chandler.operator.rollout;

import dev.chandler.api.Annotations;
import dev.chandler.api.SecretOptions;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.secrets.Checksum;
import dev.chandler.operator.sharing.SharedCopy;
import dev.chandler.reconciler.cluster.Consumers;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pods and workloads that still use the values from before the last change to an object's
 * Secrets.
 */
public record PodConsumers(KubernetesClient client, Checksum checksum) implements Consumers {
  @Override
  public List<ObjectKey> behind(ObjectKey object, @Nullable SecretOptions options) {
    return oldPods(object, options)
        .filter(it -> !it.hasOptedOut())
        .map(OldPod::owner)
        .distinct()
        .toList();
  }

  @Override
  public List<ObjectKey> podsUsing(ObjectKey object, List<String> secrets) {
    var pods = new ArrayList<>(OldPods.using(client, object.namespace(), secrets));
    var copy = SharedCopy.filesSecret(object);
    client.secrets().inAnyNamespace().withField("metadata.name", copy).list().getItems().stream()
        .flatMap(it -> SharedCopy.of(it).stream())
        .forEach(it -> pods.addAll(OldPods.using(client, it.namespace(), List.of(copy))));
    return pods;
  }

  @Override
  public List<ObjectKey> podsBehind(ObjectKey object, @Nullable SecretOptions options) {
    return oldPods(object, options).map(OldPod::key).toList();
  }

  /**
   * A Secret that was deleted or edited and then repaired looks changed, but triggers no rollout.
   * So a pod does not count as old if a rollout created it with the Secrets' current values.
   */
  private Stream<OldPod> oldPods(ObjectKey object, @Nullable SecretOptions options) {
    var current = new HashMap<ObjectKey, Optional<String>>();
    return OldPods.of(client, object, options).stream()
        .filter(
            pod ->
                current
                    .computeIfAbsent(
                        pod.owner(),
                        _ ->
                            pod.workload()
                                .flatMap(
                                    it ->
                                        it.checksumOfCurrentPods(
                                            new DirectLookup(client), checksum)))
                    .filter(it -> it.equals(pod.annotations().get(Annotations.CHECKSUM)))
                    .isEmpty());
  }
}
