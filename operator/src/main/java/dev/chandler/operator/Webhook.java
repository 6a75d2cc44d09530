package dev.chandler.operator;

import static java.util.Objects.requireNonNull;

import dev.chandler.operator.cluster.Secrets;
import dev.chandler.operator.install.Manifests;
import dev.chandler.operator.wiring.PodWiring;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.server.AdmissionServer;
import dev.chandler.sdk.server.Webhooks;
import dev.chandler.sdk.tls.Authority;
import dev.chandler.sdk.tls.Certified;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;

/** Serves pod wiring, and registers it with the API server once it answers. */
final class Webhook {
  private static final String AUTHORITY_SECRET = "chandler-webhook-ca";
  private static final Duration AUTHORITY_LIFETIME = Duration.ofDays(3650);

  private Webhook() {}

  static AdmissionServer start(
      KubernetesClient client, InetSocketAddress listen, URI url, InstantSource clock)
      throws IOException {
    var authority = authority(client, clock);
    var capabilities = List.<Capability>of(new PodWiring());
    var server = new AdmissionServer(listen, authority.issueServer(url.getHost()), capabilities);
    var configuration =
        Webhooks.configuration(
            Manifests.NAME, capabilities, url, authority.root().certificate(), Manifests.NAMESPACE);
    try {
      client
          .resource(configuration)
          .fieldManager(Manifests.NAME)
          .forceConflicts()
          .serverSideApply();
      return server;
    } catch (KubernetesClientException e) {
      server.close();
      throw e;
    }
  }

  /** Kept in the cluster, so that a restart does not change what the API server trusts. */
  private static Authority authority(KubernetesClient client, InstantSource clock) {
    var stored =
        Secrets.createOnce(
            client,
            Manifests.NAMESPACE,
            AUTHORITY_SECRET,
            () -> {
              var root =
                  Authority.create("chandler-webhook", clock.instant(), AUTHORITY_LIFETIME).root();
              return Map.of("ca.crt", root.certificate(), "ca.key", root.key());
            });
    return new Authority(
        new Certified(requireNonNull(stored.get("ca.crt")), requireNonNull(stored.get("ca.key"))));
  }
}
