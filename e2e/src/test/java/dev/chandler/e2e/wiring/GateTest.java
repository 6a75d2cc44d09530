package dev.chandler.e2e.wiring;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.runtime.tls.CertificateAuthority;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.server.AdmissionServer;
import dev.chandler.sdk.server.Webhooks;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pods among other people's webhooks and policies. */
class GateTest {
  /** Webhooks are called in the order of their names, so one comes before ours and one after. */
  @Test
  void injectedContainersAreWiredOnlyIfTheyAreNamed(Team team) throws IOException {
    team.createSecret("db", Map.of("password", "x"));
    try (var _ = new Injector(team, "a-proxy");
        var _ = new Injector(team, "z-proxy")) {
      var plain = team.podUsing("plain", "secret/db").build();
      var pods = team.rig().kube().pods();
      var injected =
          eventually()
              .until(
                  () -> pods.resource(plain).dryRun().create(),
                  it -> it.getSpec().getContainers().size() == 3);
      var named = team.create(naming(team, "named", "a-proxy, z-proxy"));
      team.create(naming(team, "absent", "app, linkerd"));

      assertThat(wired(injected)).containsExactly("app");
      assertThat(wired(named)).containsExactly("a-proxy", "z-proxy");
      team.awaitRunning("named");
      awaitEvent(team, "absent", "there is no container \"linkerd\"");
      assertThat(team.pod("absent").getSpec().getSchedulingGates()).isNotEmpty();
    }
  }

  @Test
  void twoBindingsThatGiveOneVariableHoldThePod(Team team) {
    team.createSecret("db", Map.of("port", "5432"));
    team.createSecret("carts", Map.of("db.port", "6379"));
    var uses = "orders-db=secret/db, orders=secret/carts";

    team.create(team.podUsing("p", uses));
    team.create(
        team.podUsing("chosen", uses)
            .editMetadata()
            .addToAnnotations(PodBindingRequest.ENV, "ORDERS_DB_PORT=orders-db.port")
            .endMetadata());

    awaitEvent(team, "p", "ORDERS_DB_PORT");
    assertThat(team.pod("p").getSpec().getSchedulingGates()).isNotEmpty();
    team.awaitRunning("chosen");
  }

  @Test
  void aGateThatAPolicyKeepsShutIsReportedAndTriedAgain(Team team) {
    var pod = team.create(team.podUsing("p", "secret/db"));
    try (var _ =
        new Denial(
            team, "pods", () -> team.rig().kube().resource(team.pod("p")).dryRun().update())) {
      team.createSecret("db", Map.of("k", "v"));
      awaitEvent(team, "p", Denial.MESSAGE);
    }
    team.awaitRunning(pod.getMetadata().getName());
  }

  @Test
  void aFailedWriteOfASecretsVariablesIsTriedAgain(Team team) {
    team.createSecret("db", Map.of("k", "1"));
    team.create(team.podUsing("p", "secret/db"));
    team.awaitRunning("p");
    var copy = team.secretResource("db-secret-env");

    try (var _ =
        new Denial(
            team, "secrets", () -> team.rig().kube().resource(copy.require()).dryRun().update())) {
      team.secretResource("db").edit(it -> it.edit().addToStringData("k", "2").build());
      eventually()
          .until(
              () ->
                  team.rig()
                      .read("operator.log")
                      .lines()
                      .anyMatch(
                          it ->
                              it.contains(team.namespace() + "/db")
                                  && it.contains(Denial.MESSAGE)));
    }

    eventually().until(() -> team.secret("db-secret-env"), Map.of("K", "2")::equals);
  }

  private static PodBuilder naming(Team team, String name, String containers) {
    return team.podUsing(name, "secret/db")
        .editMetadata()
        .addToAnnotations(PodBindingRequest.CONTAINERS, containers)
        .endMetadata();
  }

  private static List<String> wired(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .filter(
            it ->
                !it.getEnvFrom().isEmpty()
                    || it.getVolumeMounts().stream()
                        .anyMatch(mount -> mount.getMountPath().startsWith("/bindings")))
        .map(it -> it.getName())
        .toList();
  }

  private static void awaitEvent(Team team, String pod, String text) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(team.events(pod))
                    .anyMatch(it -> it.startsWith("Warning") && it.contains(text)));
  }

  /** A webhook that adds a container of its own name, as a service mesh does. */
  private static final class Injector extends Capability implements AutoCloseable {
    private final AdmissionServer server;
    private final Team team;
    private final HasMetadata configuration;

    Injector(Team team, String name) throws IOException {
      super(name);
      this.team = team;
      when(Pod.class)
          .isCreated()
          .inNamespace(team.namespace())
          .mutate(
              pod -> {
                if (pod.containers().stream()
                    .noneMatch(it -> it.path("name").asText().equals(name))) {
                  pod.json()
                      .withArray("/spec/containers")
                      .addObject()
                      .put("name", name)
                      .put("image", "proxy");
                }
              });
      var authority = CertificateAuthority.create(name, Instant.now(), Duration.ofDays(1));
      server =
          new AdmissionServer(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
              authority.issueServer("127.0.0.1"),
              List.of(this));
      configuration =
          Webhooks.configuration(
              name + "-" + team.namespace(),
              List.of(this),
              URI.create("https://127.0.0.1:" + server.port()),
              authority.root().certificate(),
              "default");
      team.rig().kube().resource(configuration).create();
    }

    @Override
    public void close() {
      team.rig().kube().resource(configuration).delete();
      server.close();
    }
  }

  /** A policy that denies updates of pods, or of the Secrets of variables, in one namespace. */
  private record Denial(Team team) implements AutoCloseable {
    static final String MESSAGE = "frozen for the holidays";

    /** Returns once the policy refuses the write. */
    Denial(Team team, String resource, Runnable write) {
      this(team);
      team.apply(
          """
          {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: %1$s}, spec: {
           matchConstraints: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}},
             resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [%2$s]}]},
           validations: [{expression: "object.metadata.name == 'db'", message: %3$s}]}}
          """
              .formatted(team.namespace(), resource, MESSAGE));
      team.apply(
          "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %1$s}, spec: {policyName: %1$s, validationActions: [Deny]}}"
              .formatted(team.namespace()));
      eventually()
          .untilAsserted(() -> assertThatThrownBy(write::run).hasMessageContaining(MESSAGE));
    }

    @Override
    public void close() {
      var policies = team.rig().kube().admissionRegistration().v1();
      policies.validatingAdmissionPolicyBindings().withName(team.namespace()).delete();
      policies.validatingAdmissionPolicies().withName(team.namespace()).delete();
    }
  }
}
