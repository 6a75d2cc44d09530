package dev.chandler.e2e.recipe;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RolloutTest {
  private static void provision(Cookbook book, String... names) {
    Stream.of(names).forEach(it -> book.team().declare("Resource", it, book.order("")));
    Stream.of(names).forEach(it -> book.team().awaitReady("Resource", it));
  }

  @Test
  void aChangeIsPlannedForEveryUserAndReachesThemAFewAtATime(Team team, Team other)
      throws IOException {
    var book = new Cookbook(team);
    book.offer("");
    provision(book, "a", "b", "c");
    other.provision("Resource", "d", book.order(""));
    var change = "values: {days: 7}, rollout: {atOnce: 2}";

    assertThat(team.chandler(book.manifest(change), "plan", "-f", "-").ok())
        .contains(
            "goes from revision",
            "Resource " + other.namespace() + "/d: plan",
            "retention_in_days: 1 -> 7",
            "5 to change");

    try (var held =
        team.rig()
            .inject(
                Fault.of(Fault.Effect.STALL, "PutRetentionPolicy", team.prefix()).limitedTo(2))) {
      book.offer(change);
      eventually().until(() -> held.hits() == 2);
      team.await("Recipe", book.name(), Reason.RollingOut);

      // One that waits its turn is not held up, and nor is a new one.
      team.declare("Resource", "c", book.order("tags: {edited: meanwhile}"));
      team.awaitReady("Resource", "c");
      other.provision("Resource", "e", book.order(""));
      assertThat(Cookbook.days(team)).containsExactly(1, 1, 1);
      assertThat(Cookbook.days(other)).containsExactly(1, 7);
    }

    var revision = team.awaitReady("Recipe", book.name()).field("revision").orElseThrow();
    assertThat(Cookbook.days(team)).containsExactly(7, 7, 7);
    assertThat(Cookbook.days(other)).containsExactly(7, 7);
    assertThat(team.status("Resource", "c").field("revision").orElseThrow()).isEqualTo(revision);
  }

  @Test
  @Thorough
  void itStopsAtTheFirstFailureAndCanBeUndoneOrMended(Team team) throws IOException {
    var book = new Cookbook(team);
    book.offer("rollout: {atOnce: 1}");
    provision(book, "a", "b", "c");

    try (var _ =
        team.rig().inject(Fault.of(Fault.Effect.DENY, "PutRetentionPolicy", team.prefix() + "b"))) {
      assertThat(
              team.chandler(
                  book.manifest("values: {days: 7}, rollout: {atOnce: 1}"), "apply", "-f", "-"))
          .matches(
              it ->
                  it.exitCode() == 1
                      && it.out().contains("failed for Resource " + team.namespace() + "/b"));
      team.reconcile("Resource", "c");
      assertThat(Cookbook.days(team)).containsExactly(7, 1, 1);

      team.chandler(book.manifest("rollout: {atOnce: 1}"), "apply", "-f", "-").failed(1);
      team.await("Resource", "a", Reason.AwaitingApproval);
      team.approve("Resource", "a");
      team.awaitReady("Recipe", book.name());
      assertThat(team.status("Resource", "b").is(Status.READY)).isTrue();
      assertThat(Cookbook.days(team)).containsExactly(1, 1, 1);
    }

    book.offer("values: {days: 2}, rollout: {atOnce: 1}");
    team.await("Recipe", book.name(), Reason.RolloutStopped);
    assertThat(team.await("Resource", "a", Reason.ModuleRefused))
        .contains("group/main.tf:6", "retention_in_days");
    book.offer("values: {days: 3}, rollout: {atOnce: 1}");
    team.awaitReady("Recipe", book.name());
    assertThat(Cookbook.days(team)).containsExactly(3, 3, 3);
  }

  @Test
  void aChangeThatLosesDataWaitsForEachApprovalEvenIfItDisownsThatData(Team team) {
    var book = new Cookbook(team);
    book.offer("holdsData: [aws_cloudwatch_log_group], rollout: {atOnce: 1}");
    provision(book, "a", "b");
    var writes = team.rig().writes(team.prefix());
    var change = "holdsData: [], values: {suffix: '-new'}, rollout: {atOnce: 1}";

    var plan = team.chandler(book.manifest(change), "plan", "-f", "-").ok();
    book.offer(change);

    team.await("Recipe", book.name(), Reason.RolloutHeld);
    assertThat(team.rig().writes(team.prefix())).isEqualTo(writes);
    for (var name : List.of("a", "b")) {
      assertThat(plan)
          .contains(
              name + ": plan " + team.status("Resource", name).plan().id() + ", needs approval");
      team.approve("Resource", name);
    }
    team.awaitReady("Recipe", book.name());
  }

  @Test
  void dataStaysGuardedWhileOtherDataHasVanished(Team team) {
    var book = new Cookbook(team);
    book.offer("values: {parts: [x, z]}");
    var name = team.provision("Resource", "a", book.order(""));
    team.rig().cloud().logs().deleteLogGroup(it -> it.logGroupName(name + "-x"));
    team.reconcile("Resource", "a");
    team.await("Resource", "a", Reason.Vanished);

    book.offer("holdsData: [], values: {parts: []}");

    assertThat(team.await("Resource", "a", Reason.AwaitingApproval))
        .contains("delete module.this.module.group[\"z\"]");
    assertThat(Cookbook.days(team)).hasSize(1);
  }

  @Test
  void aNewInputAndItsFirstUseAreAppliedTogether(Team team) {
    var book = new Cookbook(team);
    book.offer("");
    provision(book, "a");
    var both =
        Team.manifest("Resource", "a", book.order("inputs: {days: 5}"))
            + book.manifest("inputs: [days]");

    assertThat(team.chandler(both, "plan", "-f", "-").ok()).contains("retention_in_days: 1 -> 5");
    team.chandler(both, "apply", "-f", "-").ok();

    assertThat(Cookbook.days(team)).containsExactly(5);
  }

  @Test
  void accessThatARecipeDropsGoesEvenWhereItsPlanIsHeld(Team team) {
    var book = new Cookbook(team);
    var access = "access: {write: [%s{actions: ['logs:PutLogEvents'], resources: ['*']}]}";
    book.offer(
        "values: {days: 7}, "
            + access.formatted("{actions: ['logs:DeleteLogStream'], resources: ['*']}, "));
    provision(book, "a");
    var role = team.provision("Identity", "app", "{access: [{resource: a, level: Write}]}");
    assertThat(team.rig().cloud().policyOf(role)).contains("DeleteLogStream");

    book.offer("values: {days: 1}, " + access.formatted(""));

    team.await("Resource", "a", Reason.AwaitingApproval);
    eventually()
        .until(() -> team.rig().cloud().policyOf(role), it -> !it.contains("DeleteLogStream"));
    assertThat(team.rig().cloud().policyOf(role)).contains("PutLogEvents");
  }
}
