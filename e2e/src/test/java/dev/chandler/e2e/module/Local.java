package dev.chandler.e2e.module;

import static dev.chandler.e2e.rig.Rig.eventually;
import static dev.chandler.e2e.rig.Rig.io;

import dev.chandler.e2e.rig.Team;
import dev.chandler.runtime.json.TolerantSerialization;
import dev.chandler.runtime.serving.WebhookAddress;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.admission.Admission;
import dev.chandler.sdk.deploy.CodeDelivery;
import dev.chandler.sdk.deploy.ModuleArchive;
import dev.chandler.sdk.deploy.ModuleManifests;
import dev.chandler.sdk.deploy.ModuleNames;
import dev.chandler.sdk.run.Replica;
import dev.chandler.sdk.server.Webhooks;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;

/**
 * Replicas of a module inside the test's own process, with no rights but those that are derived for
 * it.
 */
final class Local implements AutoCloseable {
  private final Team team;
  private final ModuleNames names;
  private final Deque<Runnable> closers = new ArrayDeque<>();

  Local(Team team, CapabilityModule module) {
    this.team = team;
    this.names = new ModuleNames(module.name());
    new ModuleManifests(module)
        .workload(new CodeDelivery.InImage("none", new ModuleArchive(new byte[0]))).stream()
            .filter(it -> !(it instanceof Deployment))
            .forEach(it -> team.rig().kube().resource(it).serverSideApply());
  }

  Replica start(CapabilityModule module) {
    var kube = team.rig().kube();
    var token =
        kube.serviceAccounts()
            .inNamespace(names.namespace())
            .withName(names.module())
            .tokenRequest()
            .getStatus()
            .getToken();
    var admin = kube.getConfiguration();
    return start(
        module,
        new ConfigBuilder(Config.empty())
            .withMasterUrl(admin.getMasterUrl())
            .withCaCertData(admin.getCaCertData())
            .withOauthToken(token)
            .build());
  }

  Replica start(CapabilityModule module, Config config) {
    KubernetesClient client =
        new KubernetesClientBuilder()
            .withKubernetesSerialization(new TolerantSerialization())
            .withConfig(config)
            .build();
    closers.push(client::close);
    // The API server takes a moment to learn of new RBAC.
    eventually()
        .ignoreExceptions()
        .until(() -> client.secrets().inNamespace(names.namespace()).list() != null);
    var place =
        new Replica.Place(
            UUID.randomUUID().toString(),
            "127.0.0.1",
            InetAddress.getLoopbackAddress(),
            0,
            0,
            List.of());
    var replica = io(() -> new Replica(module, client, place, InstantSource.system()));
    closers.push(replica::close);
    return replica;
  }

  /** Starts a replica, and points the API server at it. That takes a moment more to take effect. */
  Replica serve(CapabilityModule module) {
    var replica = start(module);
    var kube = team.rig().kube();
    var address = new WebhookAddress.Url(URI.create("https://127.0.0.1:" + replica.webhookPort()));
    for (var each :
        Webhooks.configurations(
            names.clusterScoped(),
            Admission.of(module, module.settings()),
            address,
            names.namespace())) {
      names.trust(kube).register(each, "test");
      closers.push(() -> kube.resource(each).delete());
    }
    return replica;
  }

  /** The status and the body. */
  static String get(Replica replica, String path) {
    try (var http = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      var request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + replica.healthPort() + path))
              .build();
      var reply = io(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
      return reply.statusCode() + " " + reply.body().strip();
    }
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }
}
