package dev.chandler.operator.cluster;

import dev.chandler.manifests.ObjectKey;

/** The namespaces that this process serves. The empty one stands for the cluster's own objects. */
public interface NamespaceOwnership {
  NamespaceOwnership ALL = (_, _) -> new Visit(Standing.SERVED, () -> {});
  NamespaceOwnership NONE = (_, _) -> new Visit(Standing.ELSEWHERE, () -> {});

  /** Whether a pass may run. */
  enum Standing {
    SERVED,
    /** Not now, but what is remembered of the namespace still holds. */
    PAUSED,
    ELSEWHERE
  }

  /** How long a pass can take. */
  enum Pace {
    QUICK,
    /** It may wait for the cloud. */
    SLOW
  }

  /** While one that is served is open, the namespace does not move. */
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

  /** Subscribe to this before a visit. It changes when the answer does. */
  static ObjectKey changeKey(String namespace) {
    return new ObjectKey("NamespaceOwnership", "", namespace);
  }
}
