package dev.chandler.e2e.install;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.install.Deployments;
import dev.chandler.install.InstallValues;
import dev.chandler.operator.shard.ShardAssignment;
import dev.chandler.sandbox.cloud.Fault;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * The life of one installation, whose pods the stand-in node runs as processes. It has the machine
 * to itself, since a takeover is timed.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Thorough
class InstallTest {
  private static final String NO_DRIFT = "--drift-interval=99999h";
  private static final Duration TAKEOVER = Duration.ofSeconds(30);

  /** Renewed halfway, so a takeover that is late lets one lapse. */
  private static final Duration SESSION = Duration.ofSeconds(100);

  private final Rig rig = new Rig();
  private Team shop;
  private Team east;
  private Team west;

  @BeforeAll
  void install() {
    rig.up("--bare");
    apply(rig.chandler("sandbox", "account", "--secret").ok());
    rig.chandler("install", "--name=prod", "--env-secret=sandbox", "--operator-arg=" + NO_DRIFT)
        .ok();
    apply(rig.chandler("sandbox", "account").ok());
    shop = new Team(rig, "shop");
    east = new Team(rig, "east");
    west = new Team(rig, "west");
  }

  @AfterAll
  void close() throws IOException {
    rig.close();
  }

  @Test
  @Order(1)
  void wiresAPodAndLogsJsonThatCarriesTheObject() {
    shop.declare("Bucket", "files", "{}");
    shop.create(shop.podUsing("app", "bucket/files"));
    shop.awaitRunning("app");

    assertThat(rig.kube().namespaces().withName(Api.NAMESPACE).require().getMetadata().getLabels())
        .containsEntry("pod-security.kubernetes.io/enforce", "restricted");
    assertThat(pods().stream().flatMap(it -> log(it).lines()).map(Json::read))
        .map(
            it ->
                Stream.of("level", "kind", "namespace", "name")
                    .map(key -> it.path(key).asText())
                    .toList())
        .contains(
            List.of("info", "Bucket", "shop", "files"), List.of("info", "Pod", "shop", "app"));
  }

  @Test
  @Order(2)
  void aDeletedWebhookReturnsAndReplicasThatCannotLeadReplaceNone() {
    var first = pods();
    rig.kubectl("delete", "mutatingwebhookconfiguration", "chandler").ok();
    // No flag turns this on without its CRD.
    rig.kube()
        .configMaps()
        .inNamespace(Api.NAMESPACE)
        .withName("chandler-install")
        .edit(
            it ->
                it.edit()
                    .addToData(
                        "values.json",
                        it.getData().get("values.json").replace(NO_DRIFT, "--aws-iam-roles"))
                    .build());

    // On a slow machine the first try is over before the new pod has failed.
    eventually()
        .untilAsserted(
            () ->
                assertThat(rig.chandler("install", "--timeout=30s").failed(1))
                    .contains("cannot start", "go on serving"));

    assertThat(pods()).containsAll(first);
    rig.chandler("install", "--operator-arg=" + NO_DRIFT).ok();
    eventually().until(() -> pods().equals(first));
    admitOne();
  }

  @Test
  @Order(3)
  void installingAgainChangesNothingAndAnUpgradeDropsNoRequest() {
    var first = pods();
    assertThat(rig.chandler("install", "--name=other", "--monitoring").failed(1))
        .contains("installation is named prod", "Prometheus Operator", "Nothing was changed");
    var writes = rig.writes("");

    try (var _ = new Meanwhile(Duration.ofMillis(50), this::admitOne)) {
      rig.chandler("install").ok();
      assertThat(pods()).isEqualTo(first);
      rig.chandler("install", "--kiam").ok();
      eventually().until(() -> Collections.disjoint(pods(), first));
    }

    shop.reconcile("Bucket", "files");
    assertThat(rig.writes("")).isEqualTo(writes);
  }

  @Test
  @Order(4)
  void twoShardsOutliveAKilledAndAStoppedLeader() throws IOException {
    var teams = List.of(east, west);
    teams.forEach(it -> label(it, it.namespace()));
    try (var _ = rig.gateway().shortenSessions("-app-", SESSION)) {
      // Until their shards exist, the main Deployment serves them.
      teams.forEach(it -> it.provision("Identity", "app", "{}"));
      try (var _ =
          new Meanwhile(Duration.ofMillis(500), () -> teams.forEach(InstallTest::useCredentials))) {
        rig.chandler("install", "--shard=east", "--shard=west").ok();
        teams.forEach(it -> eventually().until(() -> servedBy(it).equals(it.namespace())));
        failBothLeaders()
            .forEach(
                (team, keys) ->
                    eventually().until(() -> !team.secret("app-identity").equals(keys)));
      }
    }

    for (var team : teams) {
      var names =
          IntStream.range(0, 6).mapToObj(i -> team.awaitReady("Bucket", "b" + i).name()).toList();
      assertThat(rig.cloud().buckets(team.prefix() + "b"))
          .containsExactlyInAnyOrderElementsOf(names);
      assertThat(rig.writes(team.prefix() + "b"))
          .filteredOn("CreateBucket"::equals)
          .hasSize(names.size());
      var manifests = IntStream.range(0, 6).mapToObj(i -> Team.manifest("Bucket", "b" + i, "{}"));
      team.chandler(manifests.collect(joining()), "plan", "-f", "-", "--exit-code").ok();
    }
  }

  /** Each fails in the middle of an apply, with more under way. Returns the keys that they left. */
  private Map<Team, Map<String, String>> failBothLeaders() throws IOException {
    var killed = process(leader("chandler-east"));
    var sleeper = leader("chandler-west");
    var stopped = process(sleeper);
    Instant failed;
    try (var first =
            rig.inject(Fault.of(Fault.Effect.STALL_REPLY, "CreateBucket", "east-b0").limitedTo(1));
        var second =
            rig.inject(
                Fault.of(Fault.Effect.STALL_REPLY, "CreateBucket", "west-gone").limitedTo(1))) {
      west.declare("Bucket", "gone", "{deletionPolicy: Delete}");
      IntStream.range(0, 5)
          .forEach(i -> List.of(east, west).forEach(it -> it.declare("Bucket", "b" + i, "{}")));
      eventually().until(() -> first.hits() + second.hits() == 2);
      failed = Instant.now();
      killed.destroyForcibly();
      signal("-STOP", stopped);
    }
    var keys = Stream.of(east, west).collect(toMap(it -> it, it -> it.secret("app-identity")));
    try {
      List.of(east, west).forEach(it -> it.declare("Bucket", "b5", "{}"));
      for (var team : List.of(east, west)) {
        eventually().until(() -> !team.status("Bucket", "b5").conditions().isEmpty());
        var took = Duration.between(failed, Instant.now());
        System.out.println(
            "Shard " + team.namespace() + " was at work again after " + took.toMillis() + " ms");
        assertThat(took).isLessThan(TAKEOVER);
      }
      west.awaitReady("Bucket", "gone");
      west.delete("Bucket", "gone");
    } finally {
      signal("-CONT", stopped);
    }
    eventually().until(() -> log(sleeper).contains("has lost the Lease"));
    eventually().until(() -> stopped.children().findAny().isEmpty());
    assertThat(rig.writes("west-gone"))
        .as("the woken leader finishes nothing")
        .endsWith("DeleteBucket");
    assertThat(west.ledger("Bucket", "gone")).isNull();
    assertThat(stopped.isAlive()).as("it goes on serving admission").isTrue();
    return keys;
  }

  @Test
  @Order(5)
  void aNamespaceMovesOnlyOnceItsRunHasEnded() throws IOException {
    east.createSecret("plain", Map.of("a", "b"));
    try (var held =
        rig.inject(
            Fault.of(Fault.Effect.STALL_REPLY, "CreateBucket", "east-moving").limitedTo(1))) {
      east.declare("Bucket", "moving", "{}");
      eventually().until(() -> held.hits() == 1);
      label(east, "west");
      east.create(east.podUsing("meanwhile", "bucket/b0, secret/plain"));
      east.awaitRunning("meanwhile");
      eventually().during(Duration.ofSeconds(4)).until(() -> servedBy(east).equals("east"));
    }
    eventually().until(() -> servedBy(east).equals("west"));
    east.awaitReady("Bucket", "moving");
    east.provision("Bucket", "later", "{}");

    assertThat(rig.writes("east-moving")).containsOnlyOnce("CreateBucket");
    assertThat(east.events("moving")).noneMatch(it -> it.contains("import"));
    assertThat(log(leader("chandler-west"))).contains("Bucket east/later");
    assertThat(log(leader("chandler-east"))).doesNotContain("Bucket east/later");
  }

  @Test
  @Order(6)
  void aShardIsRemovedOnlyOnceNoNamespaceAsksForIt() {
    assertThat(rig.chandler("install", "--shard=").failed(1)).contains("east (west), west (west)");
    List.of(east, west).forEach(it -> label(it, null));
    rig.chandler("install", "--shard=", "--addons", "--replicas=1").ok();

    eventually()
        .until(() -> servedBy(east).isEmpty() && servedBy(west).isEmpty() && pods().size() == 1);
    east.reconcile("Bucket", "later");
    shop.apply(
        "{apiVersion: chandler.dev/v1, kind: Addon, metadata: {name: off-duty}, spec: {preset: flux, enabled: false}}");
    shop.awaitReady("Addon", "off-duty");
  }

  @Test
  @Order(7)
  void uninstallKeepsEverythingAndInstallCarriesOn() {
    shop.create(shop.podUsing("early", "secret/absent"));
    shop.provision("Queue", "stuck", "{deletionPolicy: Delete}");
    shop.declare("Queue", "stuck", "{deletionPolicy: Delete, suspend: true}");
    shop.await("Queue", "stuck", Reason.Suspended);
    shop.object("Queue", "stuck").delete();
    var state = secretsOf(Api.NAMESPACE);
    var writes = rig.writes("shop-");

    assertThat(rig.chandler("uninstall").ok())
        .containsSubsequence(
            "Removed the webhook",
            "Queue shop/stuck was being deleted",
            "finalizer",
            "Pod shop/early is left gated");

    assertThat(pods()).isEmpty();
    assertThat(shop.create(shop.podUsing("bare", "bucket/files")).getSpec().getSchedulingGates())
        .isEmpty();
    assertThat(
            rig.kubectl("get", "chandler", "-A", "-o", "jsonpath={.items[*].metadata.finalizers}")
                .ok())
        .isBlank();
    assertThat(
            rig.kubectl("get", "clusterrolebindings,deployments,services", "-A", "-o", "name").ok())
        .doesNotContain("chandler");
    assertThat(secretsOf(Api.NAMESPACE)).isEqualTo(state).containsKey("chandler-ledger-key");
    assertThat(shop.secret("files-bucket")).containsKey("bucket");

    rig.chandler("install", "--no-addons").ok();
    shop.createSecret("absent", Map.of("a", "b"));
    shop.awaitRunning("early");
    shop.assertNoDrift("Bucket", "files");
    assertThat(rig.writes("shop-")).isEqualTo(writes);
  }

  @Test
  @Order(8)
  void installUndoesNoChoiceThatItWasNotAskedTo() {
    rig.chandler("install", "--image=" + InstallValues.STOCK_IMAGE + ":" + version()).ok();
    labelVersion("0.0.1");
    assertThat(rig.chandler("install").failed(1)).contains("would stay", "Pass --image");
    labelVersion("999.0.0-rc1");
    assertThat(rig.chandler("install").failed(1)).contains("999.0.0-rc1 is installed");

    operator().delete();
    eventually().until(() -> operator().get() == null);
    apply(rig.chandler("manifests", "--name=prod", "--image=elsewhere").ok());
    assertThat(rig.chandler("install").failed(1)).contains("from its manifests");
  }

  private Resource<Deployment> operator() {
    return rig.kube().apps().deployments().inNamespace(Api.NAMESPACE).withName(Api.OPERATOR);
  }

  private String version() {
    return operator().require().getMetadata().getLabels().get(Deployments.VERSION);
  }

  private void labelVersion(String version) {
    rig.kubectl(
            "-n",
            Api.NAMESPACE,
            "label",
            "--overwrite",
            "deployment/chandler",
            Deployments.VERSION + "=" + version)
        .ok();
  }

  private void admitOne() {
    var pod = rig.kube().resource(shop.podUsing("probe", "bucket/files").build()).dryRun().create();
    assertThat(pod.getSpec().getSchedulingGates()).isNotEmpty();
  }

  private static void useCredentials(Team team) {
    try (var sts = team.cloudAs("app").sts()) {
      assertThat(sts.getCallerIdentity().arn()).contains(team.prefix() + "app");
    }
  }

  private void apply(String yaml) {
    rig.run(
            yaml,
            List.of(
                Rig.TOOLS.resolve("bin/kubectl").toString(),
                "--cache-dir=" + rig.file("kubectl"),
                "apply",
                "--server-side",
                "--force-conflicts",
                "-f",
                "-"))
        .ok();
  }

  private void label(Team team, String shard) {
    rig.kubectl(
            "label",
            "--overwrite",
            "namespace",
            team.namespace(),
            ShardAssignment.LABEL + (shard == null ? "-" : "=" + shard))
        .ok();
  }

  private String servedBy(Team team) {
    return ShardAssignment.of(rig.kube().namespaces().withName(team.namespace()).require())
        .holder();
  }

  private Set<String> pods() {
    return rig.kube().pods().inNamespace(Api.NAMESPACE).list().getItems().stream()
        .map(it -> it.getMetadata().getName())
        .collect(toSet());
  }

  private Map<String, Map<String, String>> secretsOf(String namespace) {
    return rig.kube().secrets().inNamespace(namespace).list().getItems().stream()
        .collect(toMap(it -> it.getMetadata().getName(), it -> it.getData()));
  }

  private String leader(String deployment) {
    return rig.kube()
        .leases()
        .inNamespace(Api.NAMESPACE)
        .withName(deployment)
        .require()
        .getSpec()
        .getHolderIdentity();
  }

  private String log(String pod) {
    return rig.kube().pods().inNamespace(Api.NAMESPACE).withName(pod).getLog();
  }

  private ProcessHandle process(String pod) {
    return rig.process("node")
        .children()
        .filter(it -> it.info().commandLine().orElse("").contains("--replica=" + pod))
        .findFirst()
        .orElseThrow();
  }

  private void signal(String signal, ProcessHandle process) {
    rig.run("", List.of("bash", "-c", "kill " + signal + " " + process.pid())).ok();
  }
}
