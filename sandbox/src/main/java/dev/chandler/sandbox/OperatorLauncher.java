package dev.chandler.sandbox;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Tells the sandbox how to install and start the operator. */
public interface OperatorLauncher {
  /** Returns the manifests to apply before the operator starts. */
  List<HasMetadata> manifests();

  /** Returns the operator's Kubernetes user, which has only the permissions in the manifests. */
  String user();

  /** Returns the operator's main class and arguments. */
  List<String> command(Path kubeconfig, Path workFolder, int webhookPort);

  /** Returns the operator's second process, if this cluster should have one. */
  Optional<Companion> companion(KubernetesClient admin);

  /** A process that runs beside the operator, as a separate Kubernetes user. */
  interface Companion {
    List<HasMetadata> manifests();

    String user();

    /**
     * Returns the main class and arguments. The process counts as ready once {@code /readyz}
     * answers on {@code healthPort}.
     */
    List<String> command(Path kubeconfig, Path workFolder, int healthPort);
  }

  /**
   * Creates the operator's initial objects if they are absent. Returns a check of whether the
   * operator is serving.
   */
  BooleanSupplier settleIn(KubernetesClient admin) throws IOException;
}
