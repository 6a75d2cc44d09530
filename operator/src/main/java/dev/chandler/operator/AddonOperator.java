package dev.chandler.operator;

import com.google.common.io.Closer;
import dev.chandler.addons.AddonKind;
import dev.chandler.addons.helm.AddonGateways;
import dev.chandler.addons.helm.Helm;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.api.Api;
import dev.chandler.aws.Aws;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controllers;
import dev.chandler.operator.cluster.KubernetesEvents;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.credentials.RefreshLoop;
import dev.chandler.operator.credentials.RenewalMargin;
import dev.chandler.operator.credentials.Renewals;
import dev.chandler.operator.ecr.PasswordRequests;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.history.HistoryRetries;
import dev.chandler.operator.history.SecretHistoryStore;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.ledger.ClusterLedgers;
import dev.chandler.operator.ledger.InstallationSecrets;
import dev.chandler.operator.ledger.SecretNameRegistry;
import dev.chandler.operator.ledger.SecretTallyStore;
import dev.chandler.operator.reconcile.KindController;
import dev.chandler.operator.reconcile.KubernetesObjectApi;
import dev.chandler.operator.rollout.PodConsumers;
import dev.chandler.operator.secrets.Checksum;
import dev.chandler.operator.secrets.SecretsPublisher;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.quota.Tallies;
import dev.chandler.runtime.leader.LeaderElection;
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
 * The running add-on operator. A chart may contain any object, so this operator has every
 * permission in the cluster, and therefore runs as a separate process. It reconciles Addons with
 * the same stage pipeline as the main operator, and has no cloud credentials.
 */
public final class AddonOperator implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(AddonOperator.class);
  private static final Duration TICK = Duration.ofSeconds(5);

  /**
   * The add-on operator's settings.
   *
   * @param replica this replica's name in leader election; empty if it runs alone
   */
  public record Settings(
      Helm.Settings helm,
      Duration driftInterval,
      InetSocketAddress healthAddress,
      Optional<String> replica) {}

  private final Closer parts = Closer.create();

  /**
   * Starts the operator, and returns once it is running or has joined leader election. It cannot
   * lead until the main operator has created the Ledgers' key.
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
    var health = parts.register(new HealthAndMetrics(settings.healthAddress(), "addons"));
    var candidate =
        settings
            .replica()
            .map(it -> new LeaderElection.Candidate(Api.ADDON_NAMESPACE, Api.ADDON_NAMESPACE, it));
    health.ready(
        parts.register(
            new LeaderLifecycle(
                client, candidate, health.meters(), term -> lead(term, settings, clock))));
  }

  private static void lead(LeaderLifecycle.Term term, Settings settings, InstantSource clock)
      throws IOException {
    var client = term.client();
    var installation = InstallationSecrets.read(client);
    var events = new KubernetesEvents(client, clock);
    var watches = new Watches(client);
    watches.follow(Source.CONFIG_MAP, client.configMaps().inNamespace(Api.ADDON_NAMESPACE));
    watches.follow(
        AddonKind.SERVICE_MONITORS.kind(),
        client
            .apiextensions()
            .v1()
            .customResourceDefinitions()
            .withField("metadata.name", AddonKind.SERVICE_MONITORS.name()));
    var helm =
        new Helm(
            settings.helm(),
            new PasswordRequests(client),
            name -> watches.requeue(new ObjectKey("Addon", "", name)));
    var controllers = new Controllers(client, watches, NamespaceOwnership.ALL);
    term.parts().register(helm::close);
    term.parts().register(watches::close);
    term.parts().register(controllers::close);
    var ledgers =
        ClusterLedgers.of(client, installation, new Aws(AnonymousCredentialsProvider.create()));
    var renewals =
        new Renewals(RenewalMargin.DEFAULT, clock, new Random(), new SimpleMeterRegistry());
    var environment =
        new Environment(
            AllKinds.forAddons(AddonGateways.of(helm, () -> new Kube(client), clock)),
            new KubernetesObjectApi(client),
            ledgers,
            new SecretNameRegistry(client, ledgers),
            new Tallies(new SecretTallyStore(client), clock),
            new SecretsPublisher(client, installation.key(), events, renewals, clock),
            new PodConsumers(client, new Checksum(installation.key())),
            events,
            SecretHistoryStore.histories(client, installation, clock),
            clock);
    var retries = HistoryRetries.of(environment.histories(), clock);
    term.parts().register(retries::close);
    term.parts().register(new RefreshLoop(TICK, clock, retries::startIfDue)::close);
    KindController.addAll(
        controllers, client, environment, true, settings.driftInterval(), term.meters());
    watches.start();
    controllers.start();
  }

  @Override
  public void close() throws IOException {
    parts.close();
  }
}
