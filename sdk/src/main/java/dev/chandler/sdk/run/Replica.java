package dev.chandler.sdk.run;

import dev.chandler.runtime.leader.LeaderElection;
import dev.chandler.runtime.serving.HealthServer;
import dev.chandler.runtime.tls.CertificateManager;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.ModuleSettings;
import dev.chandler.sdk.ResourceType;
import dev.chandler.sdk.admission.Admission;
import dev.chandler.sdk.deploy.ModuleNames;
import dev.chandler.sdk.server.AdmissionServer;
import dev.chandler.sdk.store.ClusterStore;
import dev.chandler.sdk.watch.LeaderTasks;
import dev.chandler.sdk.watch.Watcher;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One running copy of a policy module. Every replica serves admission, and the leader also runs the
 * watches and schedules.
 */
public final class Replica implements AutoCloseable {
  /** The kinds of a module's webhook configurations. */
  public static final List<Class<? extends HasMetadata>> WEBHOOK_KINDS =
      List.of(MutatingWebhookConfiguration.class, ValidatingWebhookConfiguration.class);

  /**
   * Where a replica runs. A port of 0 means any free port.
   *
   * @param identity unique among the replicas
   * @param host the name by which the API server calls the replica
   * @param ignoredNamespaces namespaces to ignore, in addition to those that the module ignores
   */
  public record Place(
      String identity,
      String host,
      InetAddress address,
      int webhookPort,
      int healthPort,
      List<String> ignoredNamespaces) {}

  private final CapabilityModule module;
  private final ModuleSettings settings;
  private final ModuleNames names;
  private final KubernetesClient client;
  private final InstantSource clock;
  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final List<Supplier<Optional<String>>> checks = new CopyOnWriteArrayList<>();
  private final List<Supplier<Optional<String>>> fatal = new CopyOnWriteArrayList<>();
  private final HealthServer health;
  private final AdmissionServer server;
  private Runnable resign = () -> {};

  /**
   * Starts the replica, and returns once it is ready. The module's namespace must exist, and the
   * module must not be running elsewhere in this process.
   */
  public Replica(CapabilityModule module, KubernetesClient client, Place place, InstantSource clock)
      throws IOException {
    this.module = module;
    this.settings = module.settings().ignoring(place.ignoredNamespaces());
    this.names = new ModuleNames(module.name());
    this.client = client;
    this.clock = clock;
    this.health = serveHealth(place);
    try {
      settings.pods().preparations().forEach(Runnable::run);
      var schedules = openStores();
      module.capabilities().forEach(it -> it.connect(client, clock));
      module.capabilities().forEach(it -> it.start(meters));
      this.server = serveAdmission(place, keepCertificates(place));
      if (LeaderTasks.existIn(module)) {
        standForLeader(place, schedules);
      }
    } catch (IOException | RuntimeException e) {
      closers.forEach(Runnable::run);
      throw e;
    }
    health.ready(true);
  }

  public int webhookPort() {
    return server.port();
  }

  public int healthPort() {
    return health.port();
  }

  /**
   * Gives up leadership, makes callers reconnect, and returns once they have had time to move to
   * another replica. The replica keeps answering until it is closed.
   */
  public void drain() {
    health.ready(false);
    var drained = server.drain();
    resign.run();
    var _ = drained.join();
  }

  /**
   * Starts the health server. {@code /livez} leaves out the faults that an API server outage
   * causes, since a restart would not fix them.
   */
  private HealthServer serveHealth(Place place) throws IOException {
    var started =
        new HealthServer(
            new InetSocketAddress(place.address(), place.healthPort()),
            meters,
            () -> first(fatal).or(() -> first(checks)));
    started.check("/livez", () -> first(fatal));
    closers.push(started::close);
    Gauge.builder(
            "chandler.module.healthy", () -> first(fatal).or(() -> first(checks)).isEmpty() ? 1 : 0)
        .register(meters);
    return started;
  }

  /** Opens every store, and returns the one that holds the schedules' records. */
  private ClusterStore openStores() {
    var stores = new HashMap<String, ClusterStore>();
    var schedules = new ClusterStore(client, names.namespace(), ModuleNames.SCHEDULES, _ -> {});
    stores.put(ModuleNames.SCHEDULES, schedules);
    for (var capability : module.capabilities()) {
      var secret = ModuleNames.store(capability.name());
      var store = new ClusterStore(client, names.namespace(), secret, capability.store()::announce);
      capability.store().keepIn(store);
      stores.put(secret, store);
    }
    watch(
        new Watcher.Target(
            ResourceType.of(Secret.class),
            names.namespace(),
            Map.of("labelSelector", ClusterStore.LABEL)),
        name -> Optional.ofNullable(stores.get(name)).ifPresent(ClusterStore::refresh));
    return schedules;
  }

  private CertificateManager keepCertificates(Place place) {
    var certificates =
        new CertificateManager(
            names.trust(client),
            new CertificateManager.Settings(
                place.host(),
                names.namespace(),
                WEBHOOK_KINDS,
                settings.pods().certificateLifetime()),
            clock);
    closers.push(certificates::close);
    checks.add(certificates::fault);
    Gauge.builder(
            "chandler.certificate.expiry.seconds", () -> certificates.expiry().getEpochSecond())
        .register(meters);
    for (var kind : WEBHOOK_KINDS) {
      watch(
          new Watcher.Target(
              ResourceType.of(kind),
              "",
              Map.of("fieldSelector", "metadata.name=" + names.namespace())),
          _ -> certificates.recheck());
    }
    return certificates;
  }

  private AdmissionServer serveAdmission(Place place, CertificateManager certificates)
      throws IOException {
    var started =
        new AdmissionServer(
            new InetSocketAddress(place.address(), place.webhookPort()),
            certificates.sslContext(),
            Admission.of(module, settings),
            meters);
    closers.push(started::close);
    fatal.add(started::fault);
    return started;
  }

  private void standForLeader(Place place, ClusterStore schedules) {
    var means = new LeaderTasks.Means(client, schedules, meters, clock);
    var leadership =
        new LeaderElection<>(
            client,
            new LeaderElection.Candidate(names.namespace(), "leader", place.identity()),
            leading -> new LeaderTasks(module, settings.watches(), means, leading));
    resign = leadership::close;
    closers.push(leadership::close);
    checks.add(() -> leadership.work().flatMap(LeaderTasks::stall));
    Gauge.builder("chandler.module.leader", () -> leadership.work().isPresent() ? 1 : 0)
        .register(meters);
    Gauge.builder(
            "chandler.watch.backlog", () -> leadership.work().map(LeaderTasks::backlog).orElse(0))
        .register(meters);
  }

  private void watch(Watcher.Target target, Consumer<String> changed) {
    var watcher =
        new Watcher(
            client,
            target,
            settings.watches().timeout(),
            _ -> false,
            (_, object) -> changed.accept(object.path("metadata").path("name").asText()));
    closers.push(watcher::close);
    checks.add(watcher::stall);
  }

  private static Optional<String> first(List<Supplier<Optional<String>>> faults) {
    return faults.stream().flatMap(it -> it.get().stream()).findFirst();
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }
}
