package dev.chandler.operator;

import com.google.common.io.Closer;
import dev.chandler.api.Addon;
import dev.chandler.core.Tools;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.addon.AddonKind;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.helm.Helm;
import dev.chandler.operator.cluster.Controllers;
import dev.chandler.operator.cluster.Events;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Territory;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.credentials.Margin;
import dev.chandler.operator.credentials.Renewals;
import dev.chandler.operator.ledger.Installation;
import dev.chandler.operator.ledger.Ledgers;
import dev.chandler.operator.reconcile.DriftSchedule;
import dev.chandler.operator.reconcile.ObjectReconciler;
import dev.chandler.operator.reconcile.PlanReconciler;
import dev.chandler.operator.reconcile.Services;
import dev.chandler.operator.reconcile.Tally;
import dev.chandler.operator.rollout.Consumers;
import dev.chandler.operator.secrets.Checksum;
import dev.chandler.operator.secrets.Publisher;
import dev.chandler.sdk.watch.Leadership;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Random;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;

/**
 * The running operator of add-ons. Charts may hold anything, so it may do anything, and is for that
 * reason a process of its own. It takes Addons along the same line, and has no cloud key.
 */
public final class AddonOperator implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(AddonOperator.class);

  /**
   * How it is set up.
   *
   * @param replica its name among several copies; empty if it is the only one
   */
  public record Settings(
      Helm.Settings helm,
      Duration driftInterval,
      InetSocketAddress healthAddress,
      Optional<String> replica) {}

  private final Closer parts = Closer.create();

  /**
   * Returns once it is serving, or standing for election. It cannot lead until the main operator
   * has made the Ledgers' key.
   */
  public AddonOperator(KubernetesClient client, Settings settings, InstantSource clock)
      throws IOException {
    try {
      start(client, settings, clock);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
    LOG.info("The add-on operator is running");
  }

  private void start(KubernetesClient client, Settings settings, InstantSource clock)
      throws IOException {
    var vitals = parts.register(new Vitals(settings.healthAddress(), "addons"));
    var seat = settings.replica().map(it -> new Leadership.Seat(Addon.HOME, Addon.HOME, it));
    vitals.ready(
        parts.register(
            new Office(client, seat, vitals.meters(), term -> lead(term, settings, clock))));
  }

  private static void lead(Office.Term term, Settings settings, InstantSource clock)
      throws IOException {
    var client = term.client();
    var installation = Installation.read(client);
    var events = new Events(client, clock);
    var watches = new Watches(client);
    watches.follow("ConfigMap", client.configMaps().inNamespace(Addon.HOME));
    watches.follow(
        AddonKind.SERVICE_MONITORS.kind(),
        client
            .apiextensions()
            .v1()
            .customResourceDefinitions()
            .withField("metadata.name", AddonKind.SERVICE_MONITORS.name()));
    var helm = new Helm(settings.helm(), name -> watches.wake(new ObjectKey("Addon", "", name)));
    var controllers = new Controllers(client, watches, Territory.ALL);
    term.parts().register(helm::close);
    term.parts().register(watches::close);
    term.parts().register(controllers::close);
    var kinds = KindType.ALL.stream().filter(KindType::isPrivileged).toList();
    var services =
        new Services(
            client,
            new Ledgers(client, installation, new Aws(AnonymousCredentialsProvider.create())),
            Tools.of(helm, client, clock),
            new Publisher(
                client,
                installation.key(),
                events,
                new Renewals(Margin.DEFAULT, clock, new Random(), new SimpleMeterRegistry()),
                clock),
            new Consumers(client, new Checksum(installation.key())),
            events,
            new Tally(kinds, term.meters(), clock),
            new DriftSchedule(settings.driftInterval()),
            clock);
    kinds.forEach(kind -> controllers.add(new ObjectReconciler<>(kind, services)));
    controllers.add(new PlanReconciler(services, true));
    watches.start();
    controllers.start();
  }

  @Override
  public void close() throws IOException {
    parts.close();
  }
}
