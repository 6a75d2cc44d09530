package dev.chandler.operator.shard;

import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;
import java.util.Optional;

/** What a {@link Shard} reads from the cluster, and writes to it. */
public interface ShardApi {
  /** Lists the namespaces from a cache, which may be out of date. */
  List<Namespace> namespaces();

  /** Gets one namespace from the same cache. */
  Optional<Namespace> namespace(String name);

  /** Reads the Leases afresh. */
  ShardLeaders leaders();

  /**
   * Records which shard serves a namespace. Returns false if that failed, as it does if the
   * namespace has changed since this copy was read.
   */
  boolean assign(Namespace namespace, String shard);

  /** Whether any object has subscribed to changes in who serves the namespace. */
  boolean hasWaiters(String namespace);

  /** Requeues every object in the namespace. */
  void requeueAll(String namespace);
}
