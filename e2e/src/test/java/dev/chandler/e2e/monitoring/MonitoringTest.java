package dev.chandler.e2e.monitoring;

import static dev.chandler.e2e.monitoring.History.ABSENT;
import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Annotations;
import dev.chandler.api.Bucket;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The alert rules, the dashboard and Argo CD's health checks, as they are shipped. */
class MonitoringTest {
  private static final String REPLACING = "{overrides: {object_lock_enabled: true}}";
  private static final Pattern SELECTOR = Pattern.compile("\\b(chandler|jvm)_\\w+(\\{[^}]*})?");
  private static final int DAY = 86400;

  @TempDir Path folder;

  @Test
  void argoGetsACheckForEveryKindAndKeepsItsOtherSettings(Team team) {
    var argo = ArgoHealth.install(team, "resource.customizations");
    team.awaitReady("Account", "default");
    var ready = team.object("Account", "default").require();

    assertThat(argo.settings())
        .containsEntry("resource.customizations", "theirs")
        .hasSize(AllKinds.OFFLINE.all().size() + 1);
    assertThat(AllKinds.OFFLINE.all())
        .allSatisfy(it -> assertThat(argo.of(it.name(), ready)).startsWith("Healthy Proven: "));
  }

  /** The answer to a write has the status from before it, as Argo CD may see it too. */
  @Test
  void argoFollowsAnObjectThroughItsStates(Team team) {
    var argo = ArgoHealth.install(team, "url");
    var bucket = team.object("Bucket", "a");
    var kube = team.rig().kube();
    var unseen = "Progressing Chandler has not seen this spec yet";
    var first =
        kube.getKubernetesSerialization()
            .unmarshal(Team.manifest("Bucket", "a", "{suspend: true}"), Bucket.class);

    assertThat(argo.of(kube.resource(first).inNamespace(team.namespace()).create()))
        .isEqualTo(unseen);
    team.await("Bucket", "a", Reason.Suspended);
    assertThat(argo.of(bucket.require())).startsWith("Suspended Suspended: spec.suspend is set");

    patch(team, "a", Map.of("spec", Map.of("suspend", false)));
    team.awaitReady("Bucket", "a");
    assertThat(argo.of(bucket.require())).startsWith("Healthy Proven: ");

    var replacing = Map.of("overrides", Map.of("object_lock_enabled", true));
    assertThat(argo.of(patch(team, "a", Map.of("spec", replacing)))).isEqualTo(unseen);
    team.await("Bucket", "a", Reason.AwaitingApproval);
    var id = team.status("Bucket", "a").plan().id();
    assertThat(argo.of(bucket.require())).startsWith("Degraded AwaitingApproval: ").contains(id);
    assertThat(argo.of(annotate(team, "a", Annotations.APPROVE, "another")))
        .startsWith("Degraded AwaitingApproval: ");
    assertThat(argo.of(annotate(team, "a", Annotations.APPROVE, id)))
        .isEqualTo("Progressing Plan " + id + " is approved");
    team.awaitReady("Bucket", "a");
    assertThat(argo.of(bucket.require())).startsWith("Healthy Proven: ");
  }

  @Test
  void argoTellsWhatWaitsFromWhatIsStalled(Team team) {
    var argo = ArgoHealth.install(team, "url");
    team.declare("Bucket", "waits", "{account: missing}");
    stall(team, "stalls");
    var stalled = team.object("Bucket", "stalls");

    team.await("Bucket", "waits", Reason.WaitingForDependency);
    assertThat(argo.of(team.object("Bucket", "waits").require()))
        .startsWith("Progressing WaitingForDependency: ");
    assertThat(argo.of(stalled.require())).startsWith("Degraded InvalidSpec: ");
    assertThat(argo.of(annotate(team, "stalls", Annotations.RECONCILE, "1")))
        .startsWith("Progressing Trying again after InvalidSpec: ");
    eventually().until(() -> !stalled.require().awaitsReconcile());
    assertThat(argo.of(stalled.require())).startsWith("Degraded InvalidSpec: ");
  }

  @Test
  void theOperatorHasAllThatTheRulesAndTheDashboardRead(Team team) throws IOException {
    team.declare("Identity", "app", "{delivery: Secret}");
    team.provision("Bucket", "held", "{}");
    team.declare("Bucket", "held", REPLACING);
    stall(team, "stalls");
    team.create(team.podUsing("gated", "bucket/stalls"));
    team.declare(
        "Account", team.namespace(), "{region: us-east-1, endpoint: 'http://127.0.0.1:9'}");
    team.await("Account", team.namespace(), Reason.Retrying);
    team.await("Bucket", "held", Reason.AwaitingApproval);
    team.awaitReady("Identity", "app");
    var panels =
        Json.read(Files.readString(Prometheus.SHIPPED.resolve("dashboard.json")))
            .findValuesAsText("expr")
            .stream()
            .map(it -> it.replace("$__rate_interval", "1m"))
            .toList();

    try (var prometheus = new Prometheus(folder, "127.0.0.1:" + team.rig().sandbox.healthPort())) {
      // The sandbox has no shards.
      var selectors =
          Stream.concat(prometheus.rules().map(it -> it.path("query").asText()), panels.stream())
              .flatMap(it -> SELECTOR.matcher(it).results().map(MatchResult::group))
              .map(it -> it.replace("{shard!=\"\"}", ""))
              .distinct()
              .toList();
      assertThat(selectors).contains("chandler_object_trouble_seconds{state=\"approval\"}");
      assertThat(panels).isNotEmpty();

      eventually()
          .untilAsserted(
              () ->
                  assertThat(Stream.concat(selectors.stream(), panels.stream()))
                      .as("queries that find nothing")
                      .filteredOn(it -> prometheus.query(it).isEmpty())
                      .isEmpty());
      assertThat(
              prometheus.query(
                  "chandler_object_trouble_seconds{object_namespace='%s'}"
                      .formatted(team.namespace())))
          .map(it -> texts(it.path("metric"), "kind", "name", "state", "reason"))
          .containsExactlyInAnyOrder(
              List.of("Bucket", "held", "approval", "AwaitingApproval"),
              List.of("Bucket", "stalls", "stalled", "InvalidSpec"));
      assertThat(List.of("ChandlerNoLeader", "ChandlerCertificateOld"))
          .allSatisfy(
              it ->
                  assertThat(prometheus.query(prometheus.rule(it).path("query").asText()))
                      .isEmpty());
    } finally {
      team.delete("Account", team.namespace());
    }
  }

  @Test
  void everyAlertHasASeveritySaysWhatToDoAndIsInTheManual() throws IOException {
    var manual = Files.readString(Rig.CHECKOUT.resolve("docs/guides/monitoring.md"));
    try (var prometheus = new Prometheus(folder)) {
      assertThat(prometheus.rules())
          .isNotEmpty()
          .allSatisfy(
              rule -> {
                var severity = rule.at("/labels/severity").asText();
                assertThat(severity).isIn("info", "warning", "critical");
                assertThat(rule.at("/annotations/description").asText())
                    .containsPattern("`(kubectl|chandler) ");
                assertThat(manual)
                    .contains("| `" + rule.path("name").asText() + "` | " + severity + " |");
              });
    }
  }

  @Test
  void credentialsPageOnlyWhenARenewalIsOverdue() throws IOException {
    try (var history = new History(folder)) {
      var least = "chandler_credentials_least_expiry_seconds";
      history.record(least, "pod=none", _ -> Double.POSITIVE_INFINITY);
      // The shortest session, at the moment of its renewal, which a change of leader has held up.
      history.record(least, "pod=short", _ -> 900 / 2 - 30);
      // An hour's session, which falls due in minute 440 and is not renewed.
      history.record(least, "pod=hour", at -> 60 * (at < 440 ? 60 - at % 40 : 460 - at));
      history.record(
          "chandler_credentials_failing",
          "pod=hour",
          at -> within(at, 10, 13) || at >= 440 ? 2 : 0);

      assertThat(history.firing("ChandlerCredentialsFailing")).containsExactly("445..480");
      assertThat(history.firing("ChandlerCredentialsNearExpiry")).containsExactly("456..480");
      history.awaitSaying("ChandlerCredentialsFailing", "2 of the pods' AWS credentials");
      history.awaitSaying("ChandlerCredentialsNearExpiry", "expire within six minutes");
    }
  }

  @Test
  void anObjectInTroubleAlertsOnceThroughAChangeOfLeader() throws IOException {
    try (var history = new History(folder)) {
      var trouble = "chandler_object_trouble_seconds";
      var stalled = " kind=Bucket object_namespace=shop name=a state=stalled reason=NameTaken";
      history.record(trouble, "pod=old" + stalled, at -> at < 100 ? at * 60 : ABSENT);
      history.record(trouble, "pod=new" + stalled, at -> at > 100 ? at * 60 : ABSENT);
      history.record(
          trouble,
          "kind=Account name=main state=stalled reason=CloudRefused",
          at -> at < 14 ? at * 60 : at >= 400 ? (at - 400) * 60 : ABSENT);
      history.record(
          trouble,
          "kind=Cache object_namespace=shop name=b state=approval reason=AwaitingApproval",
          at -> at < 50 ? at * 60 : at >= 400 ? (at - 400) * 60 : ABSENT);

      history.record(
          trouble,
          "kind=Identity object_namespace=shop name=c state=working reason=Retrying",
          at -> within(at, 20, 25) || at >= 400 ? 9000 : ABSENT);

      assertThat(history.firing("ChandlerObjectRetrying"))
          .containsExactly("kind=Identity name=c object_namespace=shop 410..480");
      assertThat(history.firing("ChandlerObjectStalled"))
          .containsExactlyInAnyOrder(
              "kind=Account name=main reason=CloudRefused 416..480",
              "kind=Bucket name=a object_namespace=shop reason=NameTaken 16..480");
      assertThat(history.firing("ChandlerPlanAwaitingApproval"))
          .containsExactly("kind=Cache name=b object_namespace=shop 461..480");
      history.awaitSaying(
          "ChandlerObjectStalled",
          "Bucket shop/a is stalled with NameTaken",
          "`kubectl describe -n shop bucket.chandler.dev/a`");
      history.awaitSaying(
          "ChandlerObjectStalled",
          "Account main is stalled",
          "`kubectl describe account.chandler.dev/main`");
      history.awaitSaying("ChandlerPlanAwaitingApproval", "`chandler approve -n shop cache/b ID`");
    }
  }

  @Test
  void driftAlertsAndARestartDoesNot() throws IOException {
    try (var history = new History(folder)) {
      history.record("chandler_drift_total", "kind=Queue", at -> at < 100 ? 3 : 0);
      history.record("chandler_drift_total", "kind=Bucket", at -> at < 100 ? 0 : at < 460 ? 1 : 2);

      assertThat(history.firing("ChandlerDrift"))
          .containsExactly("kind=Bucket 100..129", "kind=Bucket 460..480");
      history.awaitSaying("ChandlerDrift", "of a Bucket were changed");
    }
  }

  @Test
  void gatedPodsAndMisplacedNamespacesAlertOnlyIfTheyLast() throws IOException {
    try (var history = new History(folder)) {
      history.record("chandler_pods_gated", "pod=a", at -> at < 50 || at >= 400 ? 3 : 0);
      history.record("chandler_namespaces_misplaced", "pod=a", at -> at < 10 || at >= 400 ? 1 : 0);

      assertThat(history.firing("ChandlerPodsGated")).containsExactly("460..480");
      assertThat(history.firing("ChandlerNamespacesMisplaced")).containsExactly("415..480");
      history.awaitSaying("ChandlerPodsGated", "waiting for their bindings");
      history.awaitSaying("ChandlerNamespacesMisplaced", "has not taken them");
    }
  }

  @Test
  void aShardWithNoLeaderAlertsWhetherOrNotItIsScraped() throws IOException {
    try (var history = new History(folder)) {
      var leader = "chandler_leader";
      history.record(leader, "pod=main", at -> within(at, 20, 29) ? 0 : at < 400 ? 1 : ABSENT);
      history.record(leader, "pod=old shard=moves", at -> at < 100 ? 1 : ABSENT);
      history.record(leader, "pod=new shard=moves", at -> at < 102 ? 0 : 1);
      history.record(leader, "pod=p shard=gone", at -> at < 50 ? 1 : ABSENT);
      history.record(leader, "pod=q shard=crashes", at -> at < 400 ? 1 : at % 2 == 0 ? 0 : ABSENT);
      history.record(leader, "pod=r shard=addons", at -> at < 450 ? 1 : 0);

      assertThat(history.firing("ChandlerNoLeader"))
          .containsExactlyInAnyOrder(
              "23..29",
              "403..480",
              "shard=gone 53..409",
              "shard=crashes 403..480",
              "shard=addons 453..480");
      history.awaitSaying("ChandlerNoLeader", "Deployment chandler has", "lease chandler`");
      history.awaitSaying(
          "ChandlerNoLeader",
          "chandler-crashes has",
          "-n chandler-system deployment,lease chandler-crashes`");
      history.awaitSaying(
          "ChandlerNoLeader", "-n chandler-addons deployment,lease chandler-addons`");
    }
  }

  @Test
  void aCertificateThatIsNotRenewedWarnsAndThenPages() throws IOException {
    try (var history = new History(folder)) {
      var expiry = "chandler_certificate_expiry_seconds";
      history.record("chandler_leader", "instance=due", _ -> 1);
      history.record("chandler_leader", "instance=late", _ -> 0);
      history.record(expiry, "instance=module", at -> history.time(at) + DAY);
      history.record(expiry, "instance=due", at -> history.time(at) + 365 * DAY * 2 / 3.0);
      history.record(
          expiry,
          "instance=late",
          at -> history.time(at) + DAY * (at < 100 ? 122 : at < 400 ? 119 : 6.0));

      assertThat(history.firing("ChandlerCertificateOld")).containsExactly("160..480");
      assertThat(history.firing("ChandlerCertificateNearExpiry")).containsExactly("405..480");
      history.awaitSaying("ChandlerCertificateOld", "has 5d 23h");
      history.awaitSaying("ChandlerCertificateNearExpiry", "within a week");
    }
  }

  private static boolean within(int minute, int first, int last) {
    return first <= minute && minute <= last;
  }

  private static List<String> texts(JsonNode node, String... fields) {
    return Stream.of(fields).map(it -> node.path(it).asText()).toList();
  }

  private static void stall(Team team, String bucket) {
    team.declare("Bucket", bucket, "{overrides: {no_such_argument: 1}}");
    team.await("Bucket", bucket, Reason.InvalidSpec);
  }

  private static HasMetadata annotate(Team team, String bucket, String key, String value) {
    return patch(team, bucket, Map.of("metadata", Map.of("annotations", Map.of(key, value))));
  }

  private static HasMetadata patch(Team team, String bucket, Map<String, ?> patch) {
    return team.object("Bucket", bucket)
        .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(patch));
  }
}
