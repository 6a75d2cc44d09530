package dev.chandler.sandbox;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The operator, as the sandbox sees it. */
public interface OperatorLauncher {
  /** Applied before it starts. */
  List<HasMetadata> manifests();

  /** The Kubernetes user that it runs as, with only the rights that its manifests give. */
  String user();

  /** Its main class and arguments. */
  List<String> command(Path kubeconfig, Path workFolder, int webhookPort);

  /** Its second process, if this cluster is to have one. */
  Optional<Companion> companion(KubernetesClient admin);

  /** A process that runs beside it, as a user of its own. */
  interface Companion {
    List<HasMetadata> manifests();

    String user();

    /** It is serving once {@code /readyz} answers on the port. */
    List<String> command(Path kubeconfig, Path workFolder, int healthPort);
  }

  /** Creates its first objects, if they are absent. Returns a test of whether it is serving. */
  BooleanSupplier settleIn(KubernetesClient admin) throws IOException;
}
