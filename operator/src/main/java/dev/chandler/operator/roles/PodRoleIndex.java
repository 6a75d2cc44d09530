package dev.chandler.operator.roles;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.chandler.manifests.ObjectKey;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An informer store that keeps only the pods that request a role. For each such pod, it keeps just
 * the pod's name, UID and requests.
 */
final class PodRoleIndex implements ItemStore<Pod> {
  private record PodRole(Pod stub, List<RoleRequest> requests) {}

  private final DropIns dropIns;
  private final Consumer<ObjectKey> changed;
  private final Map<String, PodRole> byPod = new HashMap<>();
  private final SetMultimap<ObjectKey, String> podsBySecret = HashMultimap.create();

  /** The listener is called with each Secret whose set of pods has changed. It must not block. */
  PodRoleIndex(DropIns dropIns, Consumer<ObjectKey> changed) {
    this.dropIns = dropIns;
    this.changed = changed;
  }

  synchronized Optional<RoleRequest> requestFor(ObjectKey secret) {
    return podRoles(secret)
        .flatMap(it -> it.requests().stream())
        .filter(it -> it.secret().equals(secret))
        .findFirst();
  }

  synchronized List<Pod> podsOf(ObjectKey secret) {
    return podRoles(secret).map(PodRole::stub).toList();
  }

  private Stream<PodRole> podRoles(ObjectKey secret) {
    return podsBySecret.get(secret).stream().map(it -> requireNonNull(byPod.get(it)));
  }

  @Override
  public String getKey(Pod pod) {
    return pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName();
  }

  @Override
  public synchronized @Nullable Pod put(String key, Pod pod) {
    var requests = RoleRequest.of(pod, dropIns);
    var metadata = pod.getMetadata();
    var last = byPod.get(key);
    if (last != null
        && last.requests().equals(requests)
        && last.stub().getMetadata().getUid().equals(metadata.getUid())) {
      return last.stub();
    }
    var before = remove(key);
    if (!requests.isEmpty()) {
      var stub =
          new PodBuilder()
              .withNewMetadata()
              .withNamespace(metadata.getNamespace())
              .withName(metadata.getName())
              .withUid(metadata.getUid())
              .endMetadata()
              .build();
      byPod.put(key, new PodRole(stub, requests));
      requests.forEach(it -> podsBySecret.put(it.secret(), key));
      requests.forEach(it -> changed.accept(it.secret()));
    }
    return before;
  }

  @Override
  public synchronized @Nullable Pod remove(String key) {
    var podRole = byPod.remove(key);
    if (podRole == null) {
      return null;
    }
    podRole.requests().forEach(it -> podsBySecret.remove(it.secret(), key));
    podRole.requests().forEach(it -> changed.accept(it.secret()));
    return podRole.stub();
  }

  @Override
  public synchronized Stream<String> keySet() {
    return List.copyOf(byPod.keySet()).stream();
  }

  @Override
  public synchronized Stream<Pod> values() {
    return byPod.values().stream().map(PodRole::stub).toList().stream();
  }

  @Override
  public synchronized int size() {
    return byPod.size();
  }

  @Override
  public synchronized @Nullable Pod get(String key) {
    var podRole = byPod.get(key);
    return podRole == null ? null : podRole.stub();
  }

  @Override
  public boolean isFullState() {
    return false;
  }
}
