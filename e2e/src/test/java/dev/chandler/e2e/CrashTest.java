package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import dev.chandler.api.Annotations;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Fixtures;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.cloud.Fault;
import dev.chandler.sandbox.cloud.GatewayClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ResourceLock(Fixtures.DISRUPTIVE)
class CrashTest {
  /** There is no lock to outlive its holder: the Ledger's compare-and-set is the only fence. */
  @Test
  void aRunThatIsKilledLeavesNoLock(Team first) throws IOException {
    // A restart is slow, so one serves all the kinds.
    var kinds = List.of(Specimen.values());
    var rig = first.rig();
    var teams = Maps.toMap(kinds, it -> new Team(rig, first.namespace() + "k" + kinds.indexOf(it)));
    var specs = Maps.toMap(kinds, it -> it.spec(teams.get(it), ""));
    try (var faults = Closer.create()) {
      var stalls = new ArrayList<GatewayClient.Injected>();
      teams.forEach(
          (it, team) -> {
            stalls.add(
                rig.inject(
                    Fault.of(Fault.Effect.STALL, it.calls.create(), team.prefix()).limitedTo(1)));
            faults.register(stalls.getLast()::close);
            team.declare(it.kind, "a", specs.get(it));
          });
      for (var stall : stalls) {
        eventually().until(() -> stall.hits() == 1);
      }
      teams.forEach(
          (it, team) ->
              team.annotate(it.kind, "a", Annotations.RECONCILE, "while the holder lives"));
      var runs = rig.children("tofu ");
      assertThat(runs).hasSameSizeAs(kinds);

      Rig.kill(rig.process("operator"));
      runs.forEach(Rig::kill);
    }
    rig.up();

    teams.forEach(
        (it, team) -> {
          var name = team.awaitReady(it.kind, "a").name();
          assertThat(it.list(rig.cloud(), team.prefix())).containsExactly(name);
          assertThat(team.events("a"))
              .anyMatch(event -> event.matches(".*import (module.this.)?aws_.*"));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRestartInTheMiddleOfAnApplyWrecksNothing(boolean forcibly, Team team) throws IOException {
    var rig = team.rig();
    var operator = rig.process("operator");
    try (var held =
        rig.inject(
            Fault.of(Fault.Effect.STALL_REPLY, "CreateBucket", team.prefix() + "c").limitedTo(1))) {
      Stream.of("a", "b", "c").forEach(name -> team.declare("Bucket", name, "{}"));
      eventually().until(() -> held.hits() == 1);
      team.awaitReady("Bucket", "a");
      assertThat(forcibly ? operator.destroyForcibly() : operator.destroy()).isTrue();
      if (forcibly) {
        Rig.awaitEnd(operator);
      }
    }
    Rig.awaitEnd(operator);
    rig.up();

    var names =
        Stream.of("a", "b", "c").map(name -> team.awaitReady("Bucket", name).name()).toList();
    assertThat(rig.cloud().buckets(team.prefix())).containsExactlyInAnyOrderElementsOf(names);
    assertThat(rig.writes(team.prefix()))
        .noneMatch(action -> action.startsWith("Delete"))
        .filteredOn("CreateBucket"::equals)
        .hasSize(3);
    assertThat(
            team.events("c").stream()
                .anyMatch(event -> event.contains("import aws_s3_bucket.this")))
        .as("only a kill loses the call in flight")
        .isEqualTo(forcibly);
    var manifests =
        Stream.of("a", "b", "c")
            .map(name -> Team.manifest("Bucket", name, "{}"))
            .collect(joining());
    team.chandler(manifests, "plan", "-f", "-", "--exit-code").ok();
  }

  @Test
  void aNewRoleThatWorksOnlyByFitsIsWaitedForWhileOthersMove(Team team) throws IOException {
    var rig = team.rig();
    rig.chandler("sandbox", "lag", "--iam", "8s").ok();
    try {
      team.declare("Identity", "slow", "{}");
      assertThat(team.await("Identity", "slow", Reason.WaitingForCloud))
          .contains("assuming arn:aws:iam::");
      team.provision("Bucket", "other", "{}");
      team.awaitReady("Identity", "slow");
    } finally {
      rig.gateway().lagIam(Duration.ZERO);
    }
    try (var first =
            rig.inject(
                Fault.of(Fault.Effect.DENY, "AssumeRole", team.prefix() + "fits").limitedTo(4));
        var again =
            rig.inject(
                Fault.of(Fault.Effect.DENY, "AssumeRole", team.prefix() + "fits")
                    .after(5)
                    .limitedTo(1));
        var principal =
            rig.inject(
                Fault.of(Fault.Effect.INVALID_PRINCIPAL, "CreateRole", team.prefix() + "fits")
                    .limitedTo(2))) {
      team.provision("Identity", "fits", "{}");
      assertThat(List.of(first.hits(), again.hits(), principal.hits())).containsExactly(4, 1, 2);
    }
  }
}
