package dev.chandler.cli.module.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.HostAndPort;
import dev.chandler.core.CommandFailure;
import dev.chandler.install.rollout.Wait;
import dev.chandler.runtime.json.Trees;
import dev.chandler.runtime.serving.WebhookAddress;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.admission.Admission;
import dev.chandler.sdk.deploy.ModuleManifests;
import dev.chandler.sdk.deploy.ModuleNames;
import dev.chandler.sdk.run.Replica;
import dev.chandler.sdk.server.Webhooks;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Runs a policy module in this process, with the cluster's webhooks pointed at it. The webhooks
 * fail open whatever the module's settings, so a laptop that goes offline blocks nothing.
 */
public final class DevSession implements AutoCloseable {
  /**
   * Where the session listens.
   *
   * @param host the name by which the API server reaches {@code address}
   * @param port 0 for any free port, in which case a reload causes no downtime
   */
  public record Door(String host, InetAddress address, int port) {}

  private final KubernetesClient client;
  private final Registration cluster;
  private final Registration impatient;
  private final Door door;
  private final boolean ownsNamespace;
  private @Nullable Replica replica;
  private volatile boolean leaving;
  private boolean closed;

  public DevSession(KubernetesClient client, ModuleNames names, Door door, Wait waiting) {
    this.client = client;
    this.cluster = new Registration(client, names, waiting);
    this.impatient = new Registration(client, names, waiting.unless(() -> leaving));
    this.door = door;
    this.ownsNamespace = cluster.namespace().isEmpty();
    if (cluster.deployment().isPresent()) {
      throw new CommandFailure(
          "module %1$s is deployed in this cluster, and dev would take its place. Use another cluster, or first run: chandler module remove %1$s"
              .formatted(names.module()));
    }
  }

  /**
   * Serves this version in place of the previous one. If this version cannot start, the previous
   * one keeps serving, unless the port is fixed.
   */
  public synchronized void serve(CapabilityModule module) throws IOException {
    var names = cluster.names();
    if (!module.name().equals(names.module())) {
      throw new CommandFailure("the module's name has changed; start dev again");
    }
    if (closed) {
      return;
    }
    cluster.apply(new ModuleManifests(module).namespace(cluster.held()));
    if (door.port() != 0) {
      stop();
    }
    var place =
        new Replica.Place(
            "dev-" + UUID.randomUUID(), door.host(), door.address(), door.port(), 0, List.of());
    var next = new Replica(module, client, place, InstantSource.system());
    var address =
        new WebhookAddress.Url(
            URI.create("https://" + HostAndPort.fromParts(door.host(), next.webhookPort())));
    try {
      var webhooks =
          Webhooks.configurations(
              names.clusterScoped(),
              Admission.of(module, module.settings()),
              address,
              names.namespace());
      impatient.register(webhooks.stream().map(DevSession::failingOpen).toList(), address);
      // Probe again: by the end of this round trip, the API server has stopped
      // calling the previous version.
      new Probe(client, names, address).awaitAnswer(impatient.waiting());
    } catch (RuntimeException e) {
      next.close();
      throw e;
    }
    stop();
    replica = next;
    cluster
        .waiting()
        .out()
        .printf(
            "Serving %s at %s; health and metrics on port %d%n",
            module.name(), address.url(), next.healthPort());
  }

  private static HasMetadata failingOpen(HasMetadata configuration) {
    var tree = Trees.of(configuration);
    tree.path("webhooks").forEach(it -> ((ObjectNode) it).put("failurePolicy", "Ignore"));
    return Trees.bind(tree, configuration.getClass());
  }

  private void stop() {
    if (replica != null) {
      replica.close();
      replica = null;
    }
  }

  /** Removes the module from the cluster, unless someone has deployed it during this session. */
  @Override
  public void close() {
    leaving = true;
    cleanUp();
  }

  private synchronized void cleanUp() {
    if (closed) {
      return;
    }
    closed = true;
    if (cluster.deployment().isPresent()) {
      stop();
      return;
    }
    cluster.unregister();
    stop();
    cluster
        .waiting()
        .out()
        .println(new Remover(client, cluster.names(), cluster.waiting()).remove(ownsNamespace));
  }
}
