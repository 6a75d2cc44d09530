package dev.chandler.operator;

import dev.chandler.api.Api;
import dev.chandler.core.Installation;
import dev.chandler.operator.history.SecretHistoryStore;
import dev.chandler.operator.history.StampingWebhook;
import dev.chandler.operator.wiring.KiamWiring;
import dev.chandler.operator.wiring.PodWiring;
import dev.chandler.operator.wiring.VariableNames;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.runtime.json.Trees;
import dev.chandler.runtime.serving.ServerManifests;
import dev.chandler.runtime.serving.WebhookAddress;
import dev.chandler.runtime.store.SharedSecret;
import dev.chandler.runtime.tls.CaBundleWriter;
import dev.chandler.runtime.tls.CertificateManager;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.server.AdmissionServer;
import dev.chandler.sdk.server.Webhooks;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Serves the webhooks that wire pods and note who asks for a change, and registers them with the
 * API server once they are listening.
 */
public final class Webhook implements AutoCloseable {
  /** The Service through which the API server reaches an operator that runs in the cluster. */
  public static final WebhookAddress.Service SERVICE =
      new WebhookAddress.Service(Api.NAMESPACE, Api.OPERATOR, ServerManifests.WEBHOOK_PORT);

  /** The Secret with the certificate authority that signs the webhook's certificates. */
  public static final String AUTHORITY_SECRET = "chandler-webhook-ca";

  private static final Duration AUTHORITY_LIFETIME = Duration.ofDays(365);

  private final CertificateManager certificates;
  private final AdmissionServer server;
  private final WebhookAddress address;
  private final WebhookRegistrar registrar;
  private CompletableFuture<?> drained = CompletableFuture.completedFuture(true);

  Webhook(
      KubernetesClient client,
      ChandlerOperator.Settings settings,
      Installation installation,
      MeterRegistry meters,
      InstantSource clock)
      throws IOException {
    address = settings.webhook();
    var roles = settings.credentials().roles();
    List<Capability> all =
        List.of(
            new PodWiring(VariableNames.of(Trees.parse(client.raw("/version")))),
            new KiamWiring(roles::serves, roles.kube2iam().defaultRole()));
    // Every capability is served, even a disabled one. During an upgrade that enables a capability,
    // the API server sends its requests to the old replicas too.
    var admissions = AdmissionServer.separately(all);
    var wanted =
        admissions.stream()
            .filter(it -> roles.dropIns().kiam() || it.module().equals(all.getFirst().name()))
            .toList();
    var trust =
        new CaBundleWriter(
            client, new SharedSecret(client, Api.NAMESPACE, AUTHORITY_SECRET, Secrets.MANAGED));
    certificates =
        new CertificateManager(
            trust,
            new CertificateManager.Settings(
                address.host(),
                Api.OPERATOR,
                List.of(MutatingWebhookConfiguration.class),
                AUTHORITY_LIFETIME),
            clock);
    Gauge.builder(
            "chandler.certificate.expiry.seconds", () -> certificates.expiry().getEpochSecond())
        .description("When the webhook's certificate expires")
        .register(meters);
    try {
      server =
          new AdmissionServer(
              settings.webhookAddress(), certificates.sslContext(), admissions, meters);
    } catch (IOException e) {
      certificates.close();
      throw e;
    }
    var stamping =
        new StampingWebhook(client, SecretHistoryStore.histories(client, installation, clock));
    server.route(stamping.path(), stamping);
    try {
      registrar =
          new WebhookRegistrar(
              client,
              () ->
                  Webhooks.configurations(metadata(client), wanted, address, Api.NAMESPACE).stream()
                      .map(MutatingWebhookConfiguration.class::cast)
                      .map(it -> it.edit().addToWebhooks(stamping.registration(address)).build())
                      .forEach(it -> trust.register(it, Api.OPERATOR)));
    } catch (RuntimeException e) {
      server.close();
      certificates.close();
      throw e;
    }
  }

  /**
   * Returns the webhook configuration's metadata. Helm and Argo CD do not know about the
   * configuration, so it is owned by the operator's ClusterRole, and is garbage-collected when they
   * remove that.
   */
  private ObjectMeta metadata(KubernetesClient client) {
    var metadata = new ObjectMetaBuilder().withName(Api.OPERATOR);
    if (address instanceof WebhookAddress.Service) {
      metadata.addToOwnerReferences(
          Secrets.ownedBy(client.rbac().clusterRoles().withName(Api.OPERATOR).require()));
    }
    return metadata.build();
  }

  /**
   * Begins the shutdown. Behind a Service, the server stays open until its callers have had time to
   * move to another replica.
   */
  void drain() {
    registrar.close();
    if (address instanceof WebhookAddress.Service) {
      drained = server.drain();
    }
  }

  @Override
  public void close() {
    registrar.close();
    var _ = drained.join();
    server.close();
    certificates.close();
  }
}
