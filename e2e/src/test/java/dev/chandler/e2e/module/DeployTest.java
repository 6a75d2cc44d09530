package dev.chandler.e2e.module;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.operator.cluster.OnChange;
import dev.chandler.runtime.tls.CertificateAuthority;
import dev.chandler.sdk.deploy.ModuleNames;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Modules in a sandbox of their own, side by side, whose node runs their pods. */
class DeployTest {
  private static Rig rig;

  @BeforeAll
  static void start() {
    rig = new Rig().up();
  }

  @AfterAll
  static void stop() throws Exception {
    rig.close();
  }

  @Test
  @Thorough
  void noRequestFailsThroughThreeNewAuthoritiesAnUpgradeAFailedOneAndAReappliedInstall(
      @TempDir Path home) {
    var team = new Team(rig, "shop");
    var project = new Workshop(rig, home.resolve("lasting"));
    var names = new ModuleNames("lasting");
    project.edit(
        "Policies",
        "onError(OnError.REJECT);",
        "certificateLifetime(java.time.Duration.ofSeconds(60));\nwebhookTimeout(java.time.Duration.ofSeconds(30));\n// more");
    project.module("deploy").ok();

    var owners = new CopyOnWriteArrayList<String>();
    Set<String> signers = ConcurrentHashMap.newKeySet();
    var once =
        new ConfigBuilder(rig.kube().getConfiguration())
            .withRequestRetryBackoffLimit(0)
            .withRequestTimeout(60_000)
            .build();
    try (var client = new KubernetesClientBuilder().withConfig(once).build();
        var traffic = Executors.newSingleThreadScheduledExecutor()) {
      var _ =
          traffic.scheduleWithFixedDelay(
              () -> {
                try {
                  owners.add(
                      client
                          .resource(pod(team, "team"))
                          .dryRun()
                          .create()
                          .getMetadata()
                          .getLabels()
                          .getOrDefault("owner", "unwired"));
                  signers.add(names.trust(client).authorities().read().get("ca.crt"));
                } catch (KubernetesClientException e) {
                  owners.add(e.getMessage());
                }
              },
              0,
              100,
              TimeUnit.MILLISECONDS);

      project.edit("TeamLabels", "\"owner\", \"shop\"", "\"owner\", \"second\"");
      project.module("deploy").ok();
      assertThat(rig.kube().resource(pod(team, "team")).dryRun().create().getMetadata().getLabels())
          .containsKey("owner");

      project.module("build", "--in-secret").ok();
      rig.kubectl(
              "apply",
              "--server-side",
              "--force-conflicts",
              "-f",
              project.file("dist/lasting.yaml"))
          .ok();

      project.edit(
          "Policies",
          "// more",
          "apiServerAt(\"192.0.2.0/24\"); startAfter(() -> Integer.parseInt(\"broken\"));");
      assertThat(project.module("deploy").failed(1))
          .contains("CrashLoopBackOff", "\"broken\"", "rolled back");
      assertThat(
              rig.kube()
                  .network()
                  .v1()
                  .networkPolicies()
                  .inNamespace(names.namespace())
                  .withName("lasting")
                  .require()
                  .getSpec()
                  .getIngress())
          .allMatch(it -> it.getFrom().isEmpty());
      eventually().until(() -> signers.size() >= 4 && pods(names).size() == 2);
    }

    assertThat(owners).hasSizeGreaterThan(50).containsOnly("shop", "second").endsWith("second");
    assertThat(Json.read(rig.chandler("module", "list", "-o", "json").ok()))
        .anyMatch(
            it -> it.path("name").asText().equals("lasting") && it.path("ready").asInt() == 2);
    project.module("remove").ok();
  }

  @Test
  void theWebhookComesLastAndGoesFirstAndTheStoreIsKept(@TempDir Path home) {
    var team = new Team(rig, "tidy");
    var project = new Workshop(rig, home.resolve("tidy"));
    var names = new ModuleNames("tidy");
    var kube = rig.kube();
    project.edit("TeamLabels", "inNamespace(\"shop\")", "inNamespace(\"tidy\")");
    project.edit(
        "TeamLabels",
        "deny(\"add a team label\"));",
        "deny(\"add a team label\")).finalize(pod -> false);\nonReady(() -> store().put(\"k\", \"v\"));");

    // On one etcd, resource versions give the order of all writes.
    var webhooks = new CopyOnWriteArrayList<Long>();
    var deployments = new CopyOnWriteArrayList<Long>();
    var ready = new CopyOnWriteArrayList<Long>();
    try (var _ =
            kube.admissionRegistration()
                .v1()
                .mutatingWebhookConfigurations()
                .withLabels(names.selector())
                .inform(new OnChange<>(it -> webhooks.add(revision(it))));
        var _ =
            kube.apps()
                .deployments()
                .inNamespace(names.namespace())
                .inform(
                    new OnChange<>(
                        it ->
                            (Integer.valueOf(2).equals(it.getStatus().getReadyReplicas())
                                    ? ready
                                    : deployments)
                                .add(revision(it))))) {
      project.module("deploy").ok();
      try (var monitor = rig.start("module", "monitor", "tidy")) {
        monitor.await(2, "Following");
        assertThat(kube.resource(pod(team, "team")).create().getFinalizers())
            .containsExactly("tidy.chandler.dev/team-labels");
        assertThatThrownBy(
                () ->
                    kube.resource(
                            pod(team, "other")
                                .edit()
                                .editMetadata()
                                .withName("q")
                                .endMetadata()
                                .build())
                        .create())
            .hasMessageContaining("add a team label");
        monitor.await(
            1, "changed  tidy mutate: CREATE Pod tidy/p by admin: add /metadata/labels/owner");
        monitor.await(1, "DENIED   tidy validate: CREATE Pod tidy/q by admin: add a team label");
      }
      assertThat(rig.chandler("module", "dev", project.folder().toString()).failed(1))
          .contains("is deployed in this cluster");

      assertThat(rig.chandler("module", "remove", "tidy").ok())
          .contains("off 1 pods", "store-team-labels", "--purge");
    }

    assertThat(webhooks.getFirst()).isGreaterThan(ready.getFirst());
    assertThat(webhooks.getLast()).isLessThan(ready.getLast());
    assertThat(team.pod("p").getFinalizers()).isEmpty();
    assertThat(remains(names)).containsExactly("namespace/" + names.namespace());
    assertThat(new Team(rig, names.namespace()).secret("store-team-labels"))
        .isEqualTo(Map.of("entries", "{\"k\":\"v\"}"));
    rig.chandler("module", "remove", "tidy", "--purge").ok();
    eventually().until(() -> remains(names).isEmpty());
  }

  @Test
  void aModuleThatNeverAnswersIsNeverRegistered(@TempDir Path home) {
    var project = new Workshop(rig, home.resolve("mute"));

    // The node reports the pods of any other image as ready, and runs nothing.
    assertThat(
            project
                .module("deploy", "--runtime-image", "localhost/other", "--timeout", "15s")
                .failed(1))
        .contains("No webhook was registered");
    var authority = CertificateAuthority.create("mute", Instant.now(), Duration.ofDays(1)).root();
    new Team(rig, "chandler-module-mute")
        .createSecret(
            "authority", Map.of("ca.crt", authority.certificate(), "ca.key", authority.key()));

    assertThat(
            project
                .module("deploy", "--runtime-image", "localhost/other", "--timeout", "20s")
                .failed(1))
        .contains("the API server cannot reach the module", "No webhook was registered");
    assertThat(remains(new ModuleNames("mute")))
        .isNotEmpty()
        .noneMatch(it -> it.contains("webhookconfiguration"));
  }

  @Test
  void devServesFromHereReloadsSurvivesATypoAndCleansUp(@TempDir Path home) {
    var team = new Team(rig, "draft");
    var project = new Workshop(rig, home.resolve("draft"));
    project.edit("TeamLabels", "inNamespace(\"shop\")", "inNamespace(\"draft\")");
    var sample = rig.kube().resource(pod(team, "team")).dryRun();

    try (var dev = rig.start("module", "dev", project.folder().toString())) {
      dev.await(1, "Serving draft");
      assertThat(sample.create().getMetadata().getLabels()).containsEntry("owner", "shop");

      project.edit("TeamLabels", "\"owner\", \"shop\"", "\"owner\", typo");
      dev.await(1, "not reloaded");
      assertThat(sample.create().getMetadata().getLabels()).containsEntry("owner", "shop");

      project.edit("TeamLabels", "typo", "\"edited\"");
      dev.await(2, "Serving draft");
      assertThat(sample.create().getMetadata().getLabels()).containsEntry("owner", "edited");
      dev.await(3, "\"stage\":\"mutate\"");
    }

    assertThat(remains(new ModuleNames("draft")))
        .noneMatch(it -> it.contains("webhookconfiguration"));
    eventually().until(() -> remains(new ModuleNames("draft")).isEmpty());
  }

  private static List<String> remains(ModuleNames names) {
    var kinds =
        "namespaces,priorityclasses,clusterroles,clusterrolebindings,mutatingwebhookconfigurations,validatingwebhookconfigurations,"
            + "deployments,pods,services,secrets,serviceaccounts,roles,rolebindings,networkpolicies,poddisruptionbudgets";
    return rig.kubectl(
            "get", kinds, "-A", "-o", "name", "-l", ModuleNames.LABEL + "=" + names.module())
        .ok()
        .lines()
        .toList();
  }

  private static List<Pod> pods(ModuleNames names) {
    return rig.kube().pods().inNamespace(names.namespace()).list().getItems();
  }

  private static Pod pod(Team team, String label) {
    return team.podUsing("p", "")
        .editMetadata()
        .withAnnotations(null)
        .withLabels(Map.of("tier", "web", label, "x"))
        .endMetadata()
        .build();
  }

  private static long revision(HasMetadata object) {
    return Long.parseLong(object.getMetadata().getResourceVersion());
  }
}
