package dev.chandler.sandbox;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The operator, as the sandbox sees it. */
public interface Guest {
  /** Applied before it starts. */
  List<HasMetadata> manifests();

  /** The Kubernetes user that it runs as, with only the rights that its manifests give. */
  String user();

  /** Its main class and arguments. */
  List<String> command(Path kubeconfig, Path workFolder, int webhookPort);

  /** Creates its first objects, if they are absent. Returns a test of whether it is serving. */
  BooleanSupplier settleIn(KubernetesClient admin, URI cloud, String region);
}
