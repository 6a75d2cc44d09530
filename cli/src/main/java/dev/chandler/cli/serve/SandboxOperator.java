package dev.chandler.cli.serve;

import dev.chandler.api.Account;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.operator.install.Manifests;
import dev.chandler.operator.wiring.Wants;
import dev.chandler.sandbox.Guest;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** How the operator is installed in a sandbox: as in any cluster, and with an Account for all. */
record SandboxOperator(String mainClass, Duration driftInterval) implements Guest {
  @Override
  public List<HasMetadata> manifests() {
    return Manifests.all();
  }

  @Override
  public String user() {
    return "system:serviceaccount:" + Manifests.NAMESPACE + ":" + Manifests.NAME;
  }

  @Override
  public List<String> command(Path kubeconfig, Path workFolder, int webhookPort) {
    return List.of(
        mainClass,
        "operator",
        "--installation=sandbox",
        "--drift-interval=" + driftInterval.toSeconds() + "s",
        "--kubeconfig=" + kubeconfig,
        "--work-dir=" + workFolder,
        "--webhook-url=https://127.0.0.1:" + webhookPort);
  }

  @Override
  public BooleanSupplier settleIn(KubernetesClient admin, URI cloud, String region) {
    var account = new Account();
    account.setMetadata(new ObjectMetaBuilder().withName(CloudSpec.DEFAULT_ACCOUNT).build());
    account.setSpec(
        Json.convert(
            Map.of(
                "region",
                region,
                "endpoint",
                cloud.toString(),
                "namespaces",
                Map.of(),
                "adoptable",
                List.of(Map.of("name", "*", "namespaces", Map.of()))),
            AccountSpec.class));
    admin.resource(account).createOr(existing -> admin.resource(account).require());
    return () -> isSettled(admin.resource(account).require()) && wiresPods(admin);
  }

  /** An Account that someone has edited is theirs to mend, and must not keep the sandbox down. */
  private static boolean isSettled(Account account) {
    return account.getMetadata().getGeneration() > 1 || account.currently(Status.READY);
  }

  private static boolean wiresPods(KubernetesClient admin) {
    var probe =
        new PodBuilder()
            .withMetadata(
                new ObjectMetaBuilder()
                    .withNamespace("default")
                    .withGenerateName("probe-")
                    .addToAnnotations(Wants.USES, "secret/probe")
                    .build())
            .withSpec(
                new PodSpecBuilder()
                    .withContainers(
                        new ContainerBuilder().withName("probe").withImage("probe").build())
                    .build())
            .build();
    return !admin.resource(probe).dryRun().create().getSpec().getSchedulingGates().isEmpty();
  }
}
