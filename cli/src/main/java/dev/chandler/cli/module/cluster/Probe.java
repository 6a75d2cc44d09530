package dev.chandler.cli.module.cluster;

import dev.chandler.install.rollout.Wait;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.runtime.serving.WebhookAddress;
import dev.chandler.sdk.deploy.ModuleNames;
import dev.chandler.sdk.server.AdmissionServer;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfigurationBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.Optional;

/**
 * Proves that the API server itself can reach a module and trusts its certificate. A readiness
 * probe cannot show that, since a firewall or a network policy may stand between the two. The probe
 * registers a webhook that matches only its own dry-run request.
 */
record Probe(KubernetesClient client, ModuleNames names, WebhookAddress address) {
  private static final Map<String, String> MARK = Map.of("chandler.dev/probe", "true");

  void awaitAnswer(Wait wait) {
    var configuration = configuration();
    try {
      wait.until(
          () -> {
            if (!names.trust(client).isEstablished()) {
              return Optional.of(
                  "the module has made no certificate, so its pods may not be running it");
            }
            // Register on each attempt, since the CA may have been renewed.
            names.trust(client).register(configuration, Registration.MANAGER);
            return silence();
          });
    } finally {
      client.resource(configuration).delete();
    }
  }

  private Optional<String> silence() {
    var sample =
        new ConfigMapBuilder()
            .withMetadata(names.namespaced())
            .editMetadata()
            .withName("probe")
            .addToLabels(MARK)
            .endMetadata();
    try {
      client.resource(sample.build()).dryRun().create();
      return Optional.of("the API server has yet to call the module");
    } catch (KubernetesClientException e) {
      var said = ClusterOptions.describe(e);
      return said.contains(AdmissionServer.PROBE_ANSWER)
          ? Optional.empty()
          : Optional.of("the API server cannot reach the module: " + said);
    }
  }

  private HasMetadata configuration() {
    return new ValidatingWebhookConfigurationBuilder()
        .withMetadata(names.clusterScoped().edit().withName(names.namespace() + ".probe").build())
        .addNewWebhook()
        .withName("probe.chandler.dev")
        .withAdmissionReviewVersions("v1")
        .withClientConfig(address.at(AdmissionServer.PROBE_PATH))
        .withObjectSelector(
            new LabelSelectorBuilder()
                .addToMatchLabels(MARK)
                .addToMatchLabels(names.selector())
                .build())
        .addNewRule()
        .withOperations("CREATE")
        .withApiGroups("")
        .withApiVersions("v1")
        .withResources("configmaps")
        .endRule()
        .withFailurePolicy("Fail")
        .withSideEffects("None")
        .withTimeoutSeconds(5)
        .endWebhook()
        .build();
  }
}
