package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.Status;
import dev.chandler.aws.identity.PodToken;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.operator.wiring.PodWiring;
import dev.chandler.sandbox.node.StandInNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WiringTest {
  @Test
  void aPodThatNamesSomethingMissingWaitsAndSaysWhy(Team team) {
    team.create(
        team.podUsing("p", "bucket/late")
            .editSpec()
            .addNewSchedulingGate("example.com/own")
            .endSpec());

    eventually()
        .untilAsserted(
            () ->
                assertThat(team.events("p"))
                    .contains(
                        "Warning WaitingForBindings: Bucket late does not exist in namespace "
                            + team.namespace()));
    assertThat(gates(team.pod("p"))).containsExactly("example.com/own", PodWiring.GATE);

    team.declare("Bucket", "late", "{}");
    eventually().until(() -> gates(team.pod("p")), List.of("example.com/own")::equals);
  }

  @Test
  void anotherServiceAccountsIdentityIsWithheld(Team team) {
    team.provision("Identity", "orders", "{}");
    team.create(team.podUsing("p", "identity/orders"));

    eventually()
        .untilAsserted(
            () ->
                assertThat(team.events("p"))
                    .anyMatch(
                        it ->
                            it.endsWith(
                                "is for service account orders, and this pod runs as default")));
    assertThat(gates(team.pod("p"))).containsExactly(PodWiring.GATE);

    team.declare("Identity", "orders", "{serviceAccount: default}");
    team.awaitRunning("p");
  }

  @Test
  void aKeyThatIsNotThereHoldsThePod(Team team) {
    team.createSecret("db", Map.of("uri", "x"));
    team.create(
        team.podUsing("p", "secret/db")
            .editMetadata()
            .addToAnnotations(PodBindingRequest.ENV, "URL=db.url")
            .endMetadata());

    eventually()
        .untilAsserted(
            () ->
                assertThat(team.events("p"))
                    .anyMatch(it -> it.endsWith("has no key \"url\" for URL; it has: uri")));
    assertThat(gates(team.pod("p"))).containsExactly(PodWiring.GATE);
  }

  @Test
  void anySecretCanBeBoundEvenByAPodThatHasItsNode(Team team) {
    var pod =
        team.create(
            team.podUsing("p", "secret/db").editSpec().withNodeName(StandInNode.NAME).endSpec());
    team.createSecret("db", Map.of("db.user-name", "ann", "store", "\0binary"));

    assertThat(gates(pod)).isEmpty();
    team.awaitRunning("p");
    assertThat(team.secret("db-secret-env")).isEqualTo(Map.of("DB_USER_NAME", "ann"));

    team.secretResource("db").edit(it -> it.edit().addToStringData("db.user-name", "bob").build());
    eventually().until(() -> team.secret("db-secret-env"), Map.of("DB_USER_NAME", "bob")::equals);

    team.secretResource("db").delete();
    eventually().until(() -> team.secret("db-secret-env").isEmpty());
    team.createSecret("db", Map.of("back", "again"));
    eventually().until(() -> team.secret("db-secret-env"), Map.of("BACK", "again")::equals);
  }

  @Test
  void twoBindingsOfOneNameAreRefused(Team team) {
    assertThatThrownBy(() -> team.create(team.podUsing("p", "bucket/a, identity/a")))
        .hasMessageContaining("both bound as \"a\"");
  }

  @Test
  void aStuckChangeStrandsNoNewPods(Team team) {
    team.provision("Bucket", "a", "{}");
    team.provision("Identity", "default", "{}");
    team.apply(
        """
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {replicas: 1, selector: {matchLabels: {a: b}}, template: {
          metadata: {labels: {a: b}, annotations: {chandler.dev/uses: 'bucket/a, identity/default'}}, spec: {containers: [{name: app, image: app}]}}}}
        """);
    var deployment =
        team.rig().kube().apps().deployments().inNamespace(team.namespace()).withName("app");
    team.declare("Bucket", "a", "{lifecycle: [{prefix: does-nothing}]}");
    team.declare("Identity", "default", "{access: [{bucket: misspelt, level: Read}]}");
    team.await("Bucket", "a", Reason.InvalidSpec);
    team.await("Identity", "default", Reason.WaitingForDependency);
    team.secretResource("a-bucket-env").delete();

    deployment.scale(3);

    eventually()
        .until(() -> deployment.get().getStatus().getReadyReplicas(), Integer.valueOf(3)::equals);
    assertThat(team.status("Bucket", "a").is(Status.AVAILABLE)).isTrue();
  }

  /** The API server drops a field that it does not know, so the webhook is asked directly. */
  @Test
  void thePatchAddsTheWiringAndKeepsFieldsThatItDoesNotKnow(Team team) throws Exception {
    var pod =
        Json.read(
            """
            {"apiVersion": "v1", "kind": "Pod", "invented": {"big": 9223372036854775807, "exact": 0.10000000000000000001, "none": null},
             "metadata": {"generateName": "p-", "annotations": {"chandler.dev/uses": "bucket/a, identity/b"}},
             "spec": {"activeDeadlineSeconds": 9007199254740993, "volumes": [{"name": "own", "invented": {}}],
               "initContainers": [{"name": "sidecar", "restartPolicy": "Always", "invented": true}],
               "containers": [{"name": "app", "env": [{"name": "OWN", "value": "1"}], "envFrom": [{"invented": 1}]}, {"name": "other"}]}}
            """);
    var hook =
        team
            .rig()
            .kube()
            .admissionRegistration()
            .v1()
            .mutatingWebhookConfigurations()
            .withName("chandler")
            .require()
            .getWebhooks()
            .stream()
            .filter(it -> it.getName().startsWith("pod-wiring"))
            .findFirst()
            .orElseThrow()
            .getClientConfig();
    var tls =
        io.fabric8.kubernetes.client.internal.SSLUtils.sslContext(
            new ConfigBuilder(Config.empty()).withCaCertData(hook.getCaBundle()).build());
    var review =
        "{\"request\": {\"uid\": \"u\", \"operation\": \"CREATE\", \"object\": " + pod + "}}";
    String reply;
    try (var http = HttpClient.newBuilder().sslContext(tls).build()) {
      reply =
          http.send(
                  HttpRequest.newBuilder(URI.create(hook.getUrl()))
                      .POST(HttpRequest.BodyPublishers.ofString(review))
                      .build(),
                  HttpResponse.BodyHandlers.ofString())
              .body();
    }
    var patch = Json.read(new String(Json.read(reply).at("/response/patch").binaryValue(), UTF_8));

    assertThat(patch)
        .allMatch(op -> op.path("op").asText().equals("add"))
        .allMatch(
            op ->
                op.path("path")
                    .asText()
                    .matches(
                        "/spec/(volumes|schedulingGates|(initC|c)ontainers/\\d/(env|envFrom|volumeMounts))(/(\\d|-))?"));
    var wired = io.fabric8.zjsonpatch.JsonPatch.apply(patch, pod);
    for (var container : List.of("initContainers/0", "containers/0", "containers/1")) {
      assertThat(wired.at("/spec/" + container + "/volumeMounts").findValuesAsText("mountPath"))
          .containsExactly(
              "/bindings/a",
              "/bindings/b",
              "/meta/aws-iam",
              PodToken.WEB_IDENTITY.folder(),
              PodToken.POD_IDENTITY.folder());
    }
    assertThat(
            List.of(
                wired.at("/spec/volumes/0"),
                wired.at("/spec/containers/0/env/3"),
                wired.at("/spec/containers/0/envFrom/2")))
        .containsExactly(
            pod.at("/spec/volumes/0"),
            pod.at("/spec/containers/0/env/0"),
            pod.at("/spec/containers/0/envFrom/0"));
  }

  @Test
  void aDebugContainerIsWiredOnlyIfItIsNamed(Team team) {
    team.createSecret("db", Map.of("uri", "x"));
    team.create(team.podUsing("p", "secret/db"));
    team.awaitRunning("p");

    var first = team.debug("p", "first").getFirst();
    team.rig()
        .kubectl(
            "-n",
            team.namespace(),
            "annotate",
            "pod",
            "p",
            PodBindingRequest.DEBUG + "=first, third")
        .ok();
    team.debug("p", "second");
    var all = team.debug("p", "third");

    assertThat(all.getFirst()).isEqualTo(first);
    assertThat(all)
        .map(it -> it.getEnvFrom().size() + " " + it.getVolumeMounts().size())
        .containsExactly("0 0", "0 0", "1 1");
  }

  private static List<String> gates(Pod pod) {
    return pod.getSpec().getSchedulingGates().stream().map(PodSchedulingGate::getName).toList();
  }
}
