package dev.chandler.operator;

import com.google.common.io.Closer;
import dev.chandler.api.Api;
import dev.chandler.operator.credentials.RenewalMargin;
import dev.chandler.operator.ledger.InstallationSecrets;
import dev.chandler.operator.roles.RoleSettings;
import dev.chandler.operator.shard.ShardAssignment;
import dev.chandler.runtime.leader.LeaderElection;
import dev.chandler.runtime.serving.WebhookAddress;
import dev.chandler.tofu.engine.Engine;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One running replica of the operator. Every replica serves the admission webhook, and the leader
 * of each shard does all other work.
 */
public final class ChandlerOperator implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(ChandlerOperator.class);

  /**
   * The operator's settings.
   *
   * @param installation the name that is part of every cloud name, ownership tag and Ledger key
   * @param webhook the address at which the API server reaches the server that listens on {@code
   *     webhookAddress}
   * @param replica empty if the operator runs alone, without leader election
   */
  public record Settings(
      String installation,
      Engine.Settings engine,
      Duration driftInterval,
      InetSocketAddress webhookAddress,
      WebhookAddress webhook,
      InetSocketAddress healthAddress,
      Credentials credentials,
      Optional<Replica> replica) {}

  /**
   * The settings for renewing credentials.
   *
   * @param interval how often the operator looks for credentials that are due for renewal
   */
  public record Credentials(RenewalMargin margin, Duration interval, RoleSettings roles) {}

  /** A replica's name in leader election, and the shard that it belongs to. */
  public record Replica(String identity, String shard) {
    LeaderElection.Candidate candidate() {
      return new LeaderElection.Candidate(
          Api.NAMESPACE, ShardAssignment.deployment(shard), identity);
    }
  }

  private final Closer parts = Closer.create();

  /** Starts the operator, and returns once it is serving. */
  public ChandlerOperator(KubernetesClient client, Settings settings, InstantSource clock)
      throws IOException {
    try {
      start(client, settings, clock);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
    LOG.info("Installation {} is running", settings.installation());
  }

  private void start(KubernetesClient client, Settings settings, InstantSource clock)
      throws IOException {
    var shard = settings.replica().map(Replica::shard).orElse(ShardAssignment.MAIN);
    var health = parts.register(new HealthAndMetrics(settings.healthAddress(), shard));
    var installation = InstallationSecrets.establish(client, settings.installation());
    var webhook = new Webhook(client, settings, installation, health.meters(), clock);
    parts.register(webhook::close);
    if (settings.replica().isPresent()) {
      LeaderLifecycle.warmUp(
          client, term -> new ControllerManager(term, settings, installation, clock).warmUp());
    }
    var lifecycle =
        parts.register(
            new LeaderLifecycle(
                client,
                settings.replica().map(Replica::candidate),
                health.meters(),
                term -> new ControllerManager(term, settings, installation, clock).start()));
    health.ready(lifecycle);
    parts.register(webhook::drain);
    parts.register(health::leaving);
  }

  /**
   * Shuts down in order: reports not ready and drains the webhook, finishes the OpenTofu runs,
   * releases the Lease, and only then stops serving.
   */
  @Override
  public void close() throws IOException {
    parts.close();
  }
}
