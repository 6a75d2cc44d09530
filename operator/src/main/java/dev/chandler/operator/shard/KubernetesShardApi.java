package dev.chandler.operator.shard;

import com.google.common.base.Strings;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.NamespaceAnnotation;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.Watches;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Implements {@link ShardApi} with a Kubernetes client and the operator's watches. */
public record KubernetesShardApi(KubernetesClient client, Watches watches, InstantSource clock)
    implements ShardApi {
  private static final Logger LOG = LoggerFactory.getLogger(Shard.class);

  @Override
  public List<Namespace> namespaces() {
    return watches.namespaces();
  }

  @Override
  public Optional<Namespace> namespace(String name) {
    return watches.namespace(name);
  }

  @Override
  public ShardLeaders leaders() {
    return ShardLeaders.read(client, clock);
  }

  @Override
  public boolean assign(Namespace namespace, String shard) {
    var servedBy = new NamespaceAnnotation(client, ShardAssignment.SERVED_BY);
    try {
      var isAssigned = servedBy.setIfUnchanged(namespace, Strings.emptyToNull(shard));
      if (isAssigned) {
        LOG.info(
            "{} is now served by {}", ObjectKey.of(namespace), ShardAssignment.deployment(shard));
      }
      return isAssigned;
    } catch (KubernetesClientException e) {
      LOG.warn("Could not move {}: {}", ObjectKey.of(namespace), e.getMessage());
      return false;
    }
  }

  @Override
  public boolean hasWaiters(String namespace) {
    return watches.isSubscribedTo(NamespaceOwnership.changeKey(namespace));
  }

  @Override
  public void requeueAll(String namespace) {
    watches.changed(NamespaceOwnership.changeKey(namespace));
  }
}
