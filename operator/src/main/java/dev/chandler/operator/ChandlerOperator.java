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
 * One running copy of the operator. Every copy serves admission, and one of each shard does the
 * rest.
 */
public final class ChandlerOperator implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(ChandlerOperator.class);

  /**
   * How the operator is set up.
   *
   * @param installation part of every cloud name, ownership tag and Ledger key
   * @param webhook where the API server finds {@code webhookAddress}
   * @param replica empty if it is the only copy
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
   * How credentials are kept fresh.
   *
   * @param interval how often it looks for those that are due
   */
  public record Credentials(RenewalMargin margin, Duration interval, RoleSettings roles) {}

  /** One of several copies. */
  public record Replica(String identity, String shard) {
    LeaderElection.Seat seat() {
      return new LeaderElection.Seat(Api.NAMESPACE, ShardAssignment.deployment(shard), identity);
    }
  }

  private final Closer parts = Closer.create();

  /** Returns once it is serving. */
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
    var vitals = parts.register(new HealthAndMetrics(settings.healthAddress(), shard));
    var installation = InstallationSecrets.establish(client, settings.installation());
    var webhook = new Webhook(client, settings, vitals.meters(), clock);
    parts.register(webhook::close);
    if (settings.replica().isPresent()) {
      LeaderLifecycle.warmUp(
          client, term -> new ControllerManager(term, settings, installation, clock).warmUp());
    }
    var lifecycle =
        parts.register(
            new LeaderLifecycle(
                client,
                settings.replica().map(Replica::seat),
                vitals.meters(),
                term -> new ControllerManager(term, settings, installation, clock).start()));
    vitals.ready(lifecycle);
    parts.register(webhook::drain);
    parts.register(vitals::leaving);
  }

  /**
   * Turns callers away gently, finishes its runs, hands its Lease on, and only then stops
   * answering.
   */
  @Override
  public void close() throws IOException {
    parts.close();
  }
}
