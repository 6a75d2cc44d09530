package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.Api;
import dev.chandler.e2e.rig.Fixtures;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What happens when the operator is down, starts cold, or is started differently. */
@ResourceLock(Fixtures.DISRUPTIVE)
class StartupTest {
  @Test
  void aColdStartWithTwentyAppsInOneNamespaceLeavesAPlannerFree(Team team) {
    var rig = team.rig();
    Rig.kill(rig.process("operator"));
    for (int i = 0; i < 20; i++) {
      team.declare("Bucket", "b" + i, "{}");
      team.declare("Identity", "i" + i, "{access: [{bucket: b" + i + ", level: Read}]}");
    }
    var mirror = mirror();
    var old = rig.read("operator.pid");
    var up = CompletableFuture.runAsync(rig::up, Thread::startVirtualThread);
    eventually()
        .ignoreExceptions()
        .until(() -> !rig.read("operator.pid").equals(old) && rig.process("operator").isAlive());

    var most = new AtomicInteger();
    var ready =
        CompletableFuture.runAsync(
            () -> IntStream.range(0, 20).forEach(i -> team.awaitReady("Identity", "i" + i)),
            Thread::startVirtualThread);
    // Counting only those that are still alive afterwards, so that all were running together.
    eventually()
        .pollInterval(Duration.ofMillis(30))
        .until(
            () -> {
              most.accumulateAndGet(
                  (int) rig.children("tofu plan").stream().filter(ProcessHandle::isAlive).count(),
                  Math::max);
              return ready.isDone();
            });
    CompletableFuture.allOf(up, ready).join();

    assertThat(most).hasValue(3);
    assertThat(rig.children("terraform-provider")).hasSize(1);
    assertThat(rig.kube().v1().events().inNamespace(team.namespace()).list().getItems())
        .isNotEmpty()
        .noneMatch(it -> it.getType().equals("Warning"));
    assertThat(mirror()).isEqualTo(mirror);
  }

  /** Without the count of links, which any conda environment with the same package changes. */
  private static String mirror() {
    var plugins = Rig.TOOLS.resolve("plugins").toString();
    return Outcome.of(Map.of(), "", List.of("find", plugins, "-printf", "%p %m %s %T@\\n")).ok();
  }

  @Test
  void whileItIsDownOnlyPodsThatOptInAreRefusedAndNoProviderIsLeft(Team team) {
    team.provision("Identity", "warm", "{}");
    var providers = team.rig().children("terraform-provider");
    Rig.kill(team.rig().process("operator"));

    assertThat(providers).isNotEmpty().allSatisfy(Rig::awaitEnd);
    team.create(team.podUsing("none", "").editMetadata().withAnnotations(null).endMetadata());
    team.create(
        team.podUsing("other", "").editMetadata().withAnnotations(Map.of("a", "b")).endMetadata());
    var kube = team.rig().kube();
    for (var own : List.of("kube-system", Api.NAMESPACE)) {
      var pod =
          team.podUsing("recovery", "bucket/a").editMetadata().withNamespace(own).endMetadata();
      assertThat(kube.resource(pod.build()).dryRun().create().getSpec().getSchedulingGates())
          .isEmpty();
    }
    team.apply("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: l}}");
    kube.resource("---\n{apiVersion: v1, kind: Node, metadata: {name: new}}").dryRun().create();
    assertThatThrownBy(() -> team.create(team.podUsing("wired", "bucket/a")))
        .hasMessageContaining("failed calling webhook");
  }

  @Test
  void onlyTheSandboxRemovesTheProvidersSleeps(Team team) {
    assertThat(providerEnvironment(team, "fast")).contains("VCR_MODE=REPLAY_ONLY");
    team.rig().up("--real-waits");
    try {
      assertThat(providerEnvironment(team, "slow"))
          .contains("TF_LOG_SDK=off")
          .doesNotContain("VCR_");
      assertThat(longestPause(team, "slow"))
          .as("the provider waits for versioning to settle")
          .isGreaterThan(Duration.ofMillis(300));
    } finally {
      team.rig().up("--no-real-waits");
    }
  }

  private static String providerEnvironment(Team team, String bucket) {
    team.provision("Bucket", bucket, "{}");
    return Rig.io(
        () ->
            Files.readString(
                Path.of(
                    "/proc/" + team.rig().children("terraform-provider").getFirst().pid(),
                    "environ")));
  }

  private static Duration longestPause(Team team, String bucket) {
    var times =
        team.rig().calls(team.prefix() + bucket).stream()
            .filter(it -> it.get("action").asText().endsWith("Versioning"))
            .map(it -> Instant.parse(it.get("time").asText()))
            .toList();
    return IntStream.range(1, times.size())
        .mapToObj(i -> Duration.between(times.get(i - 1), times.get(i)))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
