package dev.chandler.operator;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.core.Tools;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.EarlierNames;
import dev.chandler.kinds.databricks.Databricks;
import dev.chandler.kinds.module.Sources;
import dev.chandler.operator.cluster.Controllers;
import dev.chandler.operator.cluster.Events;
import dev.chandler.operator.cluster.Lookups;
import dev.chandler.operator.cluster.Secrets;
import dev.chandler.operator.cluster.Territory;
import dev.chandler.operator.cluster.Tokens;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.cluster.WhileDefined;
import dev.chandler.operator.credentials.RefreshLoop;
import dev.chandler.operator.credentials.Renewals;
import dev.chandler.operator.install.Manifests;
import dev.chandler.operator.ledger.Installation;
import dev.chandler.operator.ledger.Ledgers;
import dev.chandler.operator.ledger.SecretNames;
import dev.chandler.operator.reconcile.DriftSchedule;
import dev.chandler.operator.reconcile.ObjectReconciler;
import dev.chandler.operator.reconcile.PlanReconciler;
import dev.chandler.operator.reconcile.Services;
import dev.chandler.operator.reconcile.Tally;
import dev.chandler.operator.roles.AwsIamRoles;
import dev.chandler.operator.roles.PodRoles;
import dev.chandler.operator.roles.RoleDesk;
import dev.chandler.operator.rollout.ArgoRollout;
import dev.chandler.operator.rollout.Consumers;
import dev.chandler.operator.rollout.Rollouts;
import dev.chandler.operator.rollout.Workload;
import dev.chandler.operator.secrets.Checksum;
import dev.chandler.operator.secrets.Publisher;
import dev.chandler.operator.shard.Shard;
import dev.chandler.operator.wiring.Gatekeeper;
import dev.chandler.operator.wiring.SecretVariables;
import dev.chandler.tofu.engine.Engine;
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
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/**
 * What a leader does for one term: it provisions, renews credentials, lifts gates and rolls
 * workloads.
 */
final class Provisioner {
  private final Office.Term term;
  private final ChandlerOperator.Settings settings;
  private final Installation installation;
  private final InstantSource clock;
  private final KubernetesClient client;
  private final Aws aws;
  private final Ledgers ledgers;
  private final Events events;
  private final Checksum checksum;
  private final Renewals renewals;
  private final Watches watches;
  private final List<Runnable> timed = new CopyOnWriteArrayList<>();

  /** What runs once all that exists has been listed. */
  private final List<Runnable> starts = new ArrayList<>();

  Provisioner(
      Office.Term term,
      ChandlerOperator.Settings settings,
      Installation installation,
      InstantSource clock) {
    this.term = term;
    this.settings = settings;
    this.installation = installation;
    this.clock = clock;
    this.client = term.client();
    this.aws = new Aws(DefaultCredentialsProvider.builder().build(), term.fence());
    this.ledgers = new Ledgers(client, installation, aws);
    this.events = new Events(client, clock);
    this.checksum = new Checksum(installation.key());
    this.renewals =
        new Renewals(settings.credentials().margin(), clock, new Random(), term.meters());
    this.watches = new Watches(client);
  }

  void start() throws IOException {
    start(this::territory);
  }

  /** Lists all that a term would, and makes no pass. */
  void rehearse() throws IOException {
    start(() -> Territory.NONE);
  }

  private void start(Supplier<Territory> served) throws IOException {
    renewCredentials();
    term.parts().register(watches::close);
    var territory = served.get();
    var controllers = new Controllers(client, watches, territory);
    term.parts().register(controllers::close);
    starts.add(controllers::start);
    provision(controllers);
    wirePods(controllers, territory);
    standInForOlderTools(controllers, territory);
    watches.start();
    starts.forEach(Runnable::run);
  }

  /** An outage of STS is no fault: a restart would not mend it. */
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

  /** An operator that is alone serves every namespace, whatever its label. */
  private Territory territory() {
    var shard =
        settings
            .replica()
            .map(it -> new Shard(it.shard(), client, watches, renewals::forgetAllIn, clock));
    Gauge.builder("chandler.namespaces.misplaced", () -> shard.map(Shard::misplaced).orElse(0L))
        .description("Namespaces that are served here, but labelled for another shard")
        .register(term.meters());
    shard.ifPresent(
        it -> {
          term.parts().register(it::close);
          starts.add(it::start);
        });
    return shard.isPresent() ? shard.get() : Territory.ALL;
  }

  private void provision(Controllers controllers) throws IOException {
    var engine = new Engine(engineSettings(), term.fence());
    // Closed before the controllers: it ends its runs while their passes can still save the state.
    term.parts().register(engine::close);
    Function<String, Optional<Map<String, String>>> logins =
        name -> Lookups.direct(client).secret(Manifests.NAMESPACE, name).map(Secrets::content);
    var databricks = new Databricks(logins, term.fence());
    var kinds = KindType.ALL.stream().filter(kind -> !kind.isPrivileged()).toList();
    var services =
        new Services(
            client,
            ledgers,
            Tools.of(
                engine,
                aws,
                new SecretNames(client, ledgers),
                new EarlierNames(aws),
                new Tokens(client),
                databricks,
                new Sources(logins)),
            new Publisher(client, installation.key(), events, renewals, clock),
            new Consumers(client, checksum),
            events,
            new Tally(kinds, term.meters(), clock),
            new DriftSchedule(settings.driftInterval()),
            clock);
    kinds.forEach(kind -> controllers.add(new ObjectReconciler<>(kind, services)));
    controllers.add(new PlanReconciler(services, false));
  }

  /**
   * State that an earlier term could not save is out of date, since another may have led meanwhile.
   */
  private Engine.Settings engineSettings() throws IOException {
    if (settings.replica().isEmpty()) {
      return settings.engine();
    }
    var folder = Files.createDirectories(settings.engine().folder().resolve("term"));
    MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    return settings.engine().in(folder);
  }

  private void wirePods(Controllers controllers, Territory territory) {
    var secretVariables = new SecretVariables(client, watches, territory, clock);
    term.parts().register(secretVariables::close);
    starts.add(secretVariables::start);
    timed.add(secretVariables::wakeDue);
    watches.listen(secretVariables::changed);
    controllers.add(new Gatekeeper(client, secretVariables, events, term.meters()));
    Workload.TYPES.forEach(
        type -> controllers.add(new Rollouts<>(type, client, checksum, events, clock)));
    rollArgoRollouts(territory);
  }

  private void rollArgoRollouts(Territory territory) {
    var argo =
        new WhileDefined(
            client,
            ArgoRollout.class,
            () -> {
              var controllers = new Controllers(client, watches, territory);
              controllers.add(new Rollouts<>(ArgoRollout.class, client, checksum, events, clock));
              return controllers;
            },
            clock);
    term.parts().register(argo::close);
    starts.add(argo::start);
    timed.add(argo::wakeDue);
  }

  private void standInForOlderTools(Controllers controllers, Territory territory) {
    var roles = settings.credentials().roles();
    var desk =
        new RoleDesk(
            roles,
            new RoleDesk.Services(
                client, ledgers, installation.key(), aws, renewals, events, clock));
    if (roles.dropIns().awsIamRoles()) {
      controllers.add(new AwsIamRoles(desk));
    }
    if (roles.dropIns().any()) {
      var podRoles = new PodRoles(desk, watches, territory);
      term.parts().register(podRoles::close);
      starts.add(podRoles::start);
      timed.add(podRoles::wakeDue);
    }
  }
}
