package dev.chandler.operator;

import com.google.common.io.Closer;
import dev.chandler.core.Tools;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.Events;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.ledger.Installation;
import dev.chandler.operator.ledger.Ledgers;
import dev.chandler.operator.reconcile.DriftSchedule;
import dev.chandler.operator.reconcile.ObjectReconciler;
import dev.chandler.operator.reconcile.PlanReconciler;
import dev.chandler.operator.reconcile.Services;
import dev.chandler.operator.secrets.Publisher;
import dev.chandler.operator.wiring.Gatekeeper;
import dev.chandler.operator.wiring.SecretVariables;
import dev.chandler.tofu.engine.Engine;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/** The running operator. */
public final class ChandlerOperator implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ChandlerOperator.class);
  private static final Duration RENEWAL_TICK = Duration.ofSeconds(1);

  /**
   * How the operator is set up.
   *
   * @param installation part of every cloud name, ownership tag and Ledger key
   * @param webhookUrl where the API server finds {@code webhookAddress}
   */
  public record Settings(
      String installation,
      Engine.Settings engine,
      Duration driftInterval,
      InetSocketAddress webhookAddress,
      URI webhookUrl) {}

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
    var installation = Installation.establish(client, settings.installation());
    var aws = new Aws(DefaultCredentialsProvider.builder().build());
    var ledgers = new Ledgers(client, installation, aws);
    var events = new Events(client, clock);
    var publisher = new Publisher(client, installation.key(), events, clock);
    var watches = new Watches(client);
    var secretVariables = new SecretVariables(client, watches);
    var controllers = controllers(client);
    var engine = new Engine(settings.engine());
    // Closed last to first: the engine ends its runs before the passes that wait on them are
    // stopped.
    parts.register(watches::close);
    parts.register(controllers::stop);
    parts.register(engine::close);

    var tools = Tools.of(engine, aws);
    var services =
        new Services(
            client,
            ledgers,
            tools,
            publisher,
            events,
            new DriftSchedule(settings.driftInterval()),
            clock);
    KindType.ALL.forEach(
        kind -> Controller.register(controllers, watches, new ObjectReconciler<>(kind, services)));
    Controller.register(controllers, watches, new PlanReconciler(services));
    Controller.register(controllers, watches, new Gatekeeper(client, secretVariables, events));

    parts.register(
        Webhook.start(client, settings.webhookAddress(), settings.webhookUrl(), clock)::close);
    watches.listen(secretVariables::changed);
    watches.start();
    controllers.start();
    startRenewing(publisher);
  }

  /** A thread for each pass: the engine bounds the costly work, and nothing urgent queues. */
  private static Operator controllers(KubernetesClient client) {
    return new Operator(
        config ->
            config
                .withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withExecutorService(Executors.newVirtualThreadPerTaskExecutor())
                .withReconciliationTerminationTimeout(Duration.ofSeconds(5)));
  }

  private void startRenewing(Publisher publisher) {
    var ticker = Executors.newSingleThreadScheduledExecutor();
    parts.register(ticker::shutdownNow);
    var _ =
        ticker.scheduleWithFixedDelay(
            () -> publisher.renewDue(Thread::startVirtualThread),
            0,
            RENEWAL_TICK.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() throws IOException {
    parts.close();
  }
}
