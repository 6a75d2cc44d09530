package dev.chandler.cli.sandbox;

import dev.chandler.api.Account;
import dev.chandler.api.Api;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.install.AddonManifests;
import dev.chandler.install.BaseManifests;
import dev.chandler.operator.command.OperatorMain;
import dev.chandler.operator.roles.DropIns;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.sandbox.OperatorLauncher;
import dev.chandler.sandbox.Sandbox;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Installs the operator in a sandbox as in any cluster, and adds an Account that every namespace
 * may use.
 */
record SandboxOperator(Sandbox sandbox, Duration driftInterval, boolean addons)
    implements OperatorLauncher {
  @Override
  public List<HasMetadata> manifests() {
    return BaseManifests.all(DropIns.ALL);
  }

  @Override
  public String user() {
    return BaseManifests.USER;
  }

  @Override
  public List<String> command(Path kubeconfig, Path workFolder, int webhookPort) {
    return List.of(
        OperatorMain.class.getName(),
        "operator",
        "--installation=sandbox",
        "--aws-iam-roles",
        "--kiam",
        "--roles-grace=20s",
        "--health-port=" + healthPort(),
        "--drift-interval=" + driftInterval.toSeconds() + "s",
        "--kubeconfig=" + kubeconfig,
        "--work-dir=" + workFolder,
        "--webhook-url=https://127.0.0.1:" + webhookPort);
  }

  /** Returns the add-on operator if add-ons are enabled. Once enabled, they stay enabled. */
  @Override
  public Optional<Companion> companion(KubernetesClient admin) {
    return Optional.<Companion>of(new Addons(driftInterval))
        .filter(_ -> addons || admin.namespaces().withName(Api.ADDON_NAMESPACE).get() != null);
  }

  private record Addons(Duration driftInterval) implements Companion {
    @Override
    public List<HasMetadata> manifests() {
      return AddonManifests.all();
    }

    @Override
    public String user() {
      return AddonManifests.USER;
    }

    @Override
    public List<String> command(Path kubeconfig, Path workFolder, int healthPort) {
      return List.of(
          OperatorMain.class.getName(),
          "addon-operator",
          "--health-port=" + healthPort,
          "--drift-interval=" + driftInterval.toSeconds() + "s",
          "--kubeconfig=" + kubeconfig,
          "--work-dir=" + workFolder);
    }
  }

  @Override
  public BooleanSupplier settleIn(KubernetesClient admin) throws IOException {
    var access = new SandboxAccess(sandbox);
    var account = admin.resources(Account.class).withName(CloudSpec.DEFAULT_ACCOUNT);
    var stored = account.get();
    if (stored == null) {
      admin.resource(access.account()).create();
    } else if (stored.getSpec().network() == null
        && stored.getSpec().region().equals(Sandbox.REGION)) {
      account.patch(
          PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("spec", access.surroundings())));
    }
    offerDatabricks(admin);
    return () -> isSettled(account.require()) && wiresPods(admin);
  }

  private void offerDatabricks(KubernetesClient admin) {
    var secret =
        new SecretBuilder()
            .withMetadata(
                new ObjectMetaBuilder()
                    .withNamespace(Api.NAMESPACE)
                    .withName("databricks")
                    .build());
    if (admin.resource(secret.build()).get() != null) {
      return;
    }
    try {
      admin
          .resource(secret.withStringData(sandbox.gateway().databricksAccount("default")).build())
          .create();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int healthPort() {
    try {
      return sandbox.healthPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Whether start-up may stop waiting for the Account. An Account that a user has edited is theirs
   * to fix, and must not keep the sandbox from starting.
   */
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
                    .addToAnnotations(PodBindingRequest.USES, "secret/probe")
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
