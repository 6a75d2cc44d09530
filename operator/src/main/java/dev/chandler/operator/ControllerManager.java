package dev.chandler.operator;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.addons.helm.AddonGateways;
import dev.chandler.api.Api;
import dev.chandler.aws.Aws;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.ProviderCredentials;
import dev.chandler.aws.live.LiveReader;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Installation;
import dev.chandler.databricks.Databricks;
import dev.chandler.operator.cluster.Controllers;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.cluster.EphemeralNamespaces;
import dev.chandler.operator.cluster.KubernetesEvents;
import dev.chandler.operator.cluster.LiveSharing;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.OptionalCrdController;
import dev.chandler.operator.cluster.PeriodicJob;
import dev.chandler.operator.cluster.TokenRequests;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.credentials.RefreshLoop;
import dev.chandler.operator.credentials.Renewals;
import dev.chandler.operator.ecr.PasswordIssuer;
import dev.chandler.operator.history.HistoryRetries;
import dev.chandler.operator.history.HistorySweeps;
import dev.chandler.operator.history.SecretHistoryStore;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.ledger.ClusterLedgers;
import dev.chandler.operator.ledger.QuotaUpkeep;
import dev.chandler.operator.ledger.SecretNameRegistry;
import dev.chandler.operator.ledger.SecretTallyStore;
import dev.chandler.operator.reconcile.HistoryController;
import dev.chandler.operator.reconcile.ImportController;
import dev.chandler.operator.reconcile.KindController;
import dev.chandler.operator.reconcile.KubernetesObjectApi;
import dev.chandler.operator.roles.AwsIamRoles;
import dev.chandler.operator.roles.PodRoles;
import dev.chandler.operator.roles.RoleRequestHandler;
import dev.chandler.operator.rollout.ArgoRollout;
import dev.chandler.operator.rollout.PodConsumers;
import dev.chandler.operator.rollout.Rollouts;
import dev.chandler.operator.rollout.Workload;
import dev.chandler.operator.secrets.Checksum;
import dev.chandler.operator.secrets.SecretsPublisher;
import dev.chandler.operator.shard.KubernetesShardApi;
import dev.chandler.operator.shard.Shard;
import dev.chandler.operator.shard.ShardAssignment;
import dev.chandler.operator.sharing.SharedCopies;
import dev.chandler.operator.wiring.SchedulingGateController;
import dev.chandler.operator.wiring.SecretVariables;
import dev.chandler.recipes.LiveRecipes;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.reconciler.ledger.Ledgers;
import dev.chandler.reconciler.quota.Tallies;
import dev.chandler.tofu.engine.Engine;
import dev.chandler.tofu.source.ModuleSources;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.nio.file.Files;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/**
 * Runs the leader's work for one term: it provisions resources, renews credentials, removes
 * scheduling gates and rolls workloads.
 */
final class ControllerManager {
  private final LeaderLifecycle.Term term;
  private final ChandlerOperator.Settings settings;
  private final Installation installation;
  private final InstantSource clock;
  private final KubernetesClient client;
  private final AwsCredentialsProvider credentials = DefaultCredentialsProvider.builder().build();
  private final Aws aws;
  private final Ledgers ledgers;
  private final KubernetesEvents events;
  private final Checksum checksum;
  private final Renewals renewals;
  private final Watches watches;
  private final List<Runnable> timed = new CopyOnWriteArrayList<>();

  /** The actions to run once the watches have finished their initial lists. */
  private final List<Runnable> starts = new ArrayList<>();

  ControllerManager(
      LeaderLifecycle.Term term,
      ChandlerOperator.Settings settings,
      Installation installation,
      InstantSource clock) {
    this.term = term;
    this.settings = settings;
    this.installation = installation;
    this.clock = clock;
    this.client = term.client();
    this.aws = new Aws(credentials, term.fence());
    this.ledgers = ClusterLedgers.of(client, installation, aws);
    this.events = new KubernetesEvents(client, clock);
    this.checksum = new Checksum(installation.key());
    this.renewals =
        new Renewals(settings.credentials().margin(), clock, new Random(), term.meters());
    this.watches = new Watches(client);
  }

  void start() throws IOException {
    start(this::ownership);
    ConfinementReport.publish(
        client,
        settings.replica().map(ChandlerOperator.Replica::shard).orElse(ShardAssignment.MAIN),
        settings.engine().confinement());
  }

  /** Starts the same watches and controllers as a real term, but reconciles nothing. */
  void warmUp() throws IOException {
    start(() -> NamespaceOwnership.NONE);
  }

  private void start(Supplier<NamespaceOwnership> served) throws IOException {
    renewCredentials();
    term.parts().register(watches::close);
    var ownership = served.get();
    var controllers = new Controllers(client, watches, ownership);
    term.parts().register(controllers::close);
    starts.add(controllers::start);
    provision(controllers, ownership);
    markEphemeralNamespaces(ownership);
    wirePods(controllers, ownership);
    standInForOlderTools(controllers, ownership);
    issueEcrPasswords(ownership);
    watches.start();
    starts.forEach(Runnable::run);
  }

  /**
   * Starts the refresh loop and its liveness checks. An STS outage does not fail those checks,
   * because a restart would not fix it.
   */
  private void renewCredentials() {
    timed.add(() -> renewals.renewDue(Thread::startVirtualThread));
    var loop =
        new RefreshLoop(
            settings.credentials().interval(), clock, () -> timed.forEach(Runnable::run));
    term.parts().register(loop::close);
    term.checks()
        .add(() -> Optional.of("the refresh loop has stopped").filter(_ -> loop.isStuck()));
    term.checks().add(() -> renewals.stuck().map(it -> "the renewal of " + it + " is stuck"));
  }

  /**
   * Decides which namespaces to serve. An operator that runs alone serves every namespace, whatever
   * its shard label.
   */
  private NamespaceOwnership ownership() {
    var shard =
        settings
            .replica()
            .map(
                it ->
                    new Shard(
                        it.shard(),
                        new KubernetesShardApi(client, watches, clock),
                        renewals::forgetAllIn));
    Gauge.builder("chandler.namespaces.misplaced", () -> shard.map(Shard::misplaced).orElse(0L))
        .description("Namespaces that are served here, but labelled for another shard")
        .register(term.meters());
    shard.ifPresent(
        it -> {
          term.parts().register(it::close);
          starts.add(it::start);
        });
    return shard.isPresent() ? shard.get() : NamespaceOwnership.ALL;
  }

  private void provision(Controllers controllers, NamespaceOwnership ownership) throws IOException {
    Function<String, Optional<Map<String, String>>> logins =
        name -> new DirectLookup(client).secret(Api.NAMESPACE, name).map(Secrets::content);
    var forProvider = new ProviderCredentials(credentials, clock);
    term.parts().register(forProvider::close);
    var variables = forProvider.addedTo(settings.engine().environment());
    var engine = new Engine(engineSettings().with(variables), term.fence(), logins::apply, clock);
    // The engine closes before the controllers, so that its runs end while their reconciles can
    // still save the state.
    term.parts().register(engine::close);
    var gateways = AwsGateways.of(aws, engine, new TokenRequests(client));
    var kinds =
        AllKinds.with(
            new SqlServers(new LiveSharing(client, ledgers), term.fence()),
            gateways,
            new Databricks(logins, term.fence()),
            new ModuleSources(logins, CloudAccount.MODULE_PROVIDER),
            AddonGateways.NONE);
    var environment =
        new Environment(
            kinds,
            new KubernetesObjectApi(client),
            ledgers,
            new SecretNameRegistry(client, ledgers),
            new Tallies(new SecretTallyStore(client), clock),
            new SecretsPublisher(client, installation.key(), events, renewals, clock),
            new PodConsumers(client, checksum),
            events,
            SecretHistoryStore.histories(client, installation, clock),
            clock);
    KindController.addAll(
        controllers, client, environment, false, settings.driftInterval(), term.meters());
    controllers.add(
        new ImportController(client, environment, new LiveReader(gateways, LiveRecipes.TYPES)));
    keepHistories(controllers, environment, ownership);
    schedule(new QuotaUpkeep(client, ownership).job(clock));
  }

  private void schedule(PeriodicJob job) {
    term.parts().register(job::close);
    starts.add(() -> timed.add(job::startIfDue));
  }

  private void keepHistories(
      Controllers controllers, Environment environment, NamespaceOwnership ownership) {
    controllers.add(new HistoryController(client, environment));
    var sweeps = new HistorySweeps(client, environment, watches, ownership);
    term.parts().register(sweeps::close);
    starts.add(() -> timed.add(sweeps::startIfDue));
    watches.listen(sweeps::changed);
    schedule(HistoryRetries.of(environment.histories(), clock));
  }

  /**
   * With leader election, gives each term an empty work folder. OpenTofu state that an earlier term
   * could not save is out of date, because another replica may have led since.
   */
  private Engine.Settings engineSettings() throws IOException {
    if (settings.replica().isEmpty()) {
      return settings.engine();
    }
    var folder = Files.createDirectories(settings.engine().folder().resolve("term"));
    MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    return settings.engine().in(folder);
  }

  private void markEphemeralNamespaces(NamespaceOwnership ownership) {
    var namespaces = new EphemeralNamespaces(client, watches, ownership, clock);
    term.parts().register(namespaces::close);
    starts.add(namespaces::start);
    timed.add(namespaces::requeueDue);
    watches.listen(namespaces::changed);
  }

  private void wirePods(Controllers controllers, NamespaceOwnership ownership) {
    watches.followConfigMaps();
    var secretVariables = new SecretVariables(client, watches, ownership, clock);
    term.parts().register(secretVariables::close);
    starts.add(secretVariables::start);
    timed.add(secretVariables::requeueDue);
    watches.listen(secretVariables::changed);
    var copies = new SharedCopies(client, watches, ownership, clock);
    term.parts().register(copies::close);
    starts.add(copies::start);
    timed.add(copies::requeueDue);
    watches.listen(copies::changed);
    controllers.add(
        new SchedulingGateController(client, secretVariables, copies, events, term.meters()));
    Workload.TYPES.forEach(
        type -> controllers.add(new Rollouts<>(type, client, checksum, copies, events, clock)));
    rollArgoRollouts(ownership, copies);
  }

  private void rollArgoRollouts(NamespaceOwnership ownership, SharedCopies copies) {
    var argo =
        new OptionalCrdController(
            client,
            ArgoRollout.class,
            () -> {
              var controllers = new Controllers(client, watches, ownership);
              controllers.add(
                  new Rollouts<>(ArgoRollout.class, client, checksum, copies, events, clock));
              return controllers;
            },
            clock);
    term.parts().register(argo::close);
    starts.add(argo::start);
    timed.add(argo::requeueDue);
  }

  private void issueEcrPasswords(NamespaceOwnership ownership) {
    var issuer = new PasswordIssuer(client, ledgers, aws, ownership, clock);
    term.parts().register(issuer::close);
    starts.add(issuer::start);
    timed.add(issuer::requeueDue);
    watches.listen(issuer::changed);
  }

  private void standInForOlderTools(Controllers controllers, NamespaceOwnership ownership) {
    var roles = settings.credentials().roles();
    var requestHandler =
        new RoleRequestHandler(
            roles,
            new RoleRequestHandler.Services(
                client, ledgers, installation.key(), aws, renewals, events, clock));
    if (roles.dropIns().awsIamRoles()) {
      controllers.add(new AwsIamRoles(requestHandler));
    }
    if (roles.dropIns().any()) {
      var podRoles = new PodRoles(requestHandler, watches, ownership);
      term.parts().register(podRoles::close);
      starts.add(podRoles::start);
      timed.add(podRoles::requeueDue);
    }
  }
}
