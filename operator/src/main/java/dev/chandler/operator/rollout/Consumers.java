package dev.chandler.operator.rollout;

import dev.chandler.api.SecretOptions;
import dev.chandler.operator.cluster.Lookups;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.secrets.Checksum;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what still runs on the values that an object's Secrets held before their last change. */
public record Consumers(KubernetesClient client, Checksum checksum) {
  /**
   * What a rotation waits for: the owners of such pods, and bare pods themselves, unless they have
   * opted out.
   */
  public List<ObjectKey> behind(ObjectKey object, @Nullable SecretOptions options) {
    return oldPods(object, options)
        .filter(it -> !it.hasOptedOut())
        .map(OldPod::owner)
        .distinct()
        .toList();
  }

  /** Every such pod, with no exemption. */
  public List<ObjectKey> podsBehind(ObjectKey object, @Nullable SecretOptions options) {
    return oldPods(object, options).map(OldPod::key).toList();
  }

  /**
   * A Secret that was deleted or edited, and then repaired, looks changed. That rolls nothing, so
   * pods that a roll has made with its present values must not count as old.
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
                                        it.checksumOfCurrentPods(Lookups.direct(client), checksum)))
                    .filter(it -> it.equals(pod.annotations().get(Workload.CHECKSUM)))
                    .isEmpty());
  }
}
