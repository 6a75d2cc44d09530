package dev.chandler.operator.rollout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.chandler.api.SecretOptions;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.secrets.LastChange;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pods that started before an object's Secrets last changed. It reads from the API
 * server, because a cache could be out of date, and keeps nothing between calls.
 */
public final class OldPods {
  private static final long PAGE_SIZE = 200;

  private final KubernetesClient client;
  private final String namespace;
  private final Map<String, Instant> changes;
  private final Map<List<String>, Optional<HasMetadata>> owners = new HashMap<>();

  private OldPods(KubernetesClient client, String namespace, Map<String, Instant> changes) {
    this.client = client;
    this.namespace = namespace;
    this.changes = changes;
  }

  /** Lists the old pods. Terminating pods are included, but pods that have finished are not. */
  public static List<OldPod> of(
      KubernetesClient client, ObjectKey object, @Nullable SecretOptions options) {
    var names =
        requireNonNullElse(options, SecretOptions.NONE).secrets(object.kind(), object.name());
    // A missing Secret may come back with any values, so every pod that uses it counts as old.
    var changes =
        Maps.toMap(
            names,
            name ->
                new DirectLookup(client)
                    .secret(object.namespace(), name)
                    .map(LastChange::of)
                    .orElse(Instant.MAX));
    return new OldPods(client, object.namespace(), changes).list();
  }

  /** Lists the pods that have started with one of these Secrets, whenever that was. */
  static List<ObjectKey> using(KubernetesClient client, String namespace, List<String> secrets) {
    return new OldPods(client, namespace, Maps.toMap(secrets, _ -> Instant.MAX))
        .list().stream().map(OldPod::key).toList();
  }

  private List<OldPod> list() {
    var found = new ArrayList<OldPod>();
    var options =
        new ListOptionsBuilder()
            .withLimit(PAGE_SIZE)
            .withFieldSelector("status.phase!=Succeeded,status.phase!=Failed");
    do {
      var page = client.pods().inNamespace(namespace).list(options.build());
      page.getItems().stream()
          .filter(it -> isOld(Json.convert(it, JsonNode.class), changes))
          .map(this::describe)
          .forEach(found::add);
      options.withContinue(Strings.emptyToNull(page.getMetadata().getContinue()));
    } while (options.hasContinue());
    return found;
  }

  /**
   * A pod's timestamps are in whole seconds, so a pod that started in the same second as a change
   * counts as old.
   */
  static boolean isOld(JsonNode pod, Map<String, Instant> changes) {
    return PodStart.of(pod)
        .filter(
            start ->
                Workload.secretsIn(pod).stream()
                    .map(changes::get)
                    .anyMatch(change -> change != null && !start.isAfter(change)))
        .isPresent();
  }

  private OldPod describe(Pod pod) {
    var owner =
        controllerOf(pod)
            .map(it -> fetch(it, ReplicaSet.class).flatMap(OldPods::controllerOf).orElse(it));
    var workload =
        owner.flatMap(
            it ->
                Stream.concat(Workload.TYPES.stream(), Stream.of(ArgoRollout.class))
                    .flatMap(type -> fetch(it, type).stream())
                    .findFirst());
    return new OldPod(
        ObjectKey.of(pod),
        pod.getMetadata().getAnnotations(),
        owner
            .map(it -> new ObjectKey(it.getKind(), namespace, it.getName()))
            .orElse(ObjectKey.of(pod)),
        workload.map(it -> Workload.of(it, client)));
  }

  /** Returns the object's controller reference, or else its first owner reference. */
  public static Optional<OwnerReference> controllerOf(HasMetadata object) {
    var owners = object.getMetadata().getOwnerReferences();
    return owners.stream()
        .filter(it -> Boolean.TRUE.equals(it.getController()))
        .findFirst()
        .or(() -> owners.stream().findFirst());
  }

  /**
   * Fetches an owner. Returns empty if the owner is of another type or cannot be read; callers then
   * wait for its pods knowing only the owner's name.
   */
  private Optional<HasMetadata> fetch(OwnerReference owner, Class<? extends HasMetadata> type) {
    if (!HasMetadata.getKind(type).equals(owner.getKind())
        || !HasMetadata.getApiVersion(type).equals(owner.getApiVersion())) {
      return Optional.empty();
    }
    return owners.computeIfAbsent(
        List.of(owner.getKind(), owner.getName()),
        _ -> {
          try {
            return Optional.ofNullable(
                client.resources(type).inNamespace(namespace).withName(owner.getName()).get());
          } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
              throw e;
            }
            return Optional.empty();
          }
        });
  }
}
