package dev.chandler.operator.cluster;

import dev.chandler.manifests.ObjectKey;

/**
 * Decides which namespaces this process serves. The empty namespace stands for cluster-scoped
 * objects.
 */
public interface NamespaceOwnership {
  NamespaceOwnership ALL = (_, _) -> new Visit(Standing.SERVED, () -> {});
  NamespaceOwnership NONE = (_, _) -> new Visit(Standing.ELSEWHERE, () -> {});

  /** Whether a reconcile may run in a namespace. */
  enum Standing {
    SERVED,
    /** No reconcile may run now, but the in-memory state of the namespace is still valid. */
    PAUSED,
    ELSEWHERE
  }

  /** How long a reconcile can take. */
  enum Pace {
    QUICK,
    /** The reconcile may wait for the cloud. */
    SLOW
  }

  /**
   * One reconcile's stay in a namespace. While a served visit is open, the namespace is not handed
   * over to another shard.
   */
  record Visit(Standing standing, Runnable end) implements AutoCloseable {
    public boolean isServed() {
      return standing == Standing.SERVED;
    }

    @Override
    public void close() {
      end.run();
    }
  }

  Visit visit(String namespace, Pace pace);

  /**
   * Returns the key that signals a change in who serves the namespace. Subscribe to it before
   * calling {@link #visit}.
   */
  static ObjectKey changeKey(String namespace) {
    return new ObjectKey("NamespaceOwnership", "", namespace);
  }
}
