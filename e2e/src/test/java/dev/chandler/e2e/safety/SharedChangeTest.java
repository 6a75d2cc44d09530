package dev.chandler.e2e.safety;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Network;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ec2.model.Filter;

/**
 * A change of a Preset or an Account is planned for its users, and reaches them a few at a time.
 */
class SharedChangeTest {
  @Test
  void aPresetIsPlannedForItsUsersWhoseLossesAreHeld(Team team) {
    var preset = "bucket." + team.namespace();
    var uses = "{preset: " + team.namespace() + ", deletionPolicy: Delete}";
    team.declare("Preset", preset, "{defaults: {lifecycle: [{prefix: tmp/, expireAfterDays: 1}]}}");
    var bucket = team.provision("Bucket", "a", uses);
    var wider = Team.manifest("Preset", preset, "{defaults: {lifecycle: [{expireAfterDays: 1}]}}");

    var plan = team.chandler(wider, "plan", "-f", "-", "--exit-code");
    assertThat(plan.exitCode()).as(plan.toString()).isEqualTo(3);
    team.apply(wider);
    team.await("Bucket", "a", Reason.AwaitingApproval);
    assertThat(plan.out())
        .contains(
            "Bucket "
                + team.namespace()
                + "/a: plan "
                + team.status("Bucket", "a").plan().id()
                + ", needs approval");
    team.await("Preset", preset, Reason.RolloutHeld);

    team.rig().cloud().put(bucket, "k", "data");
    team.declare("Preset", preset, "{defaults: {forceDestroy: true}}");
    eventually()
        .until(
            () -> team.await("Bucket", "a", Reason.AwaitingApproval),
            it -> it.contains("forceDestroy"));
    team.object("Bucket", "a").delete();
    team.await("Bucket", "a", Reason.NotEmpty);
  }

  @Test
  void anAccountsChangeStopsAtItsFirstFailureButAccessIsWithdrawnFromAll(Team team)
      throws IOException {
    var policy = "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess";
    var account = "account: " + team.namespace();
    team.declareAccount(
        "rollout: {atOnce: 1}, allowedPolicies: [{arn: '" + policy + "', namespaces: {}}]");
    team.declare("Queue", "broken", "{" + account + ", overrides: {deduplication_scope: wrong}}");
    var first = team.provision("Bucket", "a", "{" + account + "}");
    var role = team.provision("Identity", "z", "{" + account + ", policies: ['" + policy + "']}");
    var second = team.provision("Bucket", "b", "{" + account + "}");
    var tagged =
        Team.manifest(
            "Account",
            team.namespace(),
            "{region: us-east-1, endpoint: '%s', namespaces: {}, tags: {cost: new}, rollout: {atOnce: 1}, allowedPolicies: [{arn: '%s', namespaces: {}}]}"
                .formatted(team.rig().gateway().address(), policy));

    assertThat(team.chandler(tagged, "plan", "-f", "-").out())
        .contains("/a: plan", "/b: plan", "/z: plan", "tags.cost");
    try (var _ = team.rig().inject(Fault.of(Fault.Effect.DENY, ".*Tag.*", first).onWrites())) {
      team.apply(tagged);
      assertThat(team.await("Account", team.namespace(), Reason.RolloutStopped)).contains("/a");
      team.declareAccount("rollout: {atOnce: 1}, tags: {cost: newer}");
      team.await("Identity", "z", Reason.NotAllowed);
      assertThat(
              team.rig()
                  .cloud()
                  .iam()
                  .listAttachedRolePolicies(it -> it.roleName(role))
                  .attachedPolicies())
          .isEmpty();
      team.await("Account", team.namespace(), Reason.RolloutStopped);
      assertThat(team.rig().cloud().bucketTags(second)).doesNotContainKey("cost");
    }
    team.reconcile("Bucket", "a");
    team.awaitReady("Account", team.namespace());
    assertThat(team.rig().cloud().bucketTags(second)).containsEntry("cost", "newer");
  }

  @Test
  void aWithdrawnClientGroupGoesEvenFromAServerWhoseEditIsHeld(Team team) {
    var network = team.rig().network();
    var ec2 = team.rig().cloud().ec2();
    var extra =
        ec2.createSecurityGroup(
                it ->
                    it.groupName(team.namespace())
                        .description("old clients")
                        .vpcId(network.vpcId()))
            .groupId();
    var account =
        "{region: us-east-1, endpoint: '"
            + team.rig().gateway().address()
            + "', namespaces: {}, network: %s}";
    var both = List.of(network.clientSecurityGroupIds().getFirst(), extra);
    team.declare(
        "Account",
        team.namespace(),
        account.formatted(
            Json.write(
                new Network(network.vpcId(), network.subnetIds(), both, network.authorities()))));
    var cache = team.provision("Cache", "c", "{account: " + team.namespace() + "}");
    team.assertHeld("Cache", "c", "{account: " + team.namespace() + ", encrypted: false}");

    team.declare("Account", team.namespace(), account.formatted(Json.write(network)));

    eventually()
        .until(
            () ->
                ec2.describeSecurityGroups(
                        it ->
                            it.filters(
                                Filter.builder()
                                    .name("group-name")
                                    .values("cache-" + cache)
                                    .build()))
                    .securityGroups()
                    .toString(),
            it -> !it.contains(extra));
    team.await("Cache", "c", Reason.AwaitingApproval);
    assertThat(team.rig().cloud().cache(cache).atRestEncryptionEnabled()).isTrue();
  }

  @Test
  void aBlankSelectorIsRefusedByEitherWayOfApplying(Team team) {
    var account =
        "apiVersion: chandler.dev/v1\nkind: Account\nmetadata: {name: "
            + team.namespace()
            + "}\nspec:\n  region: us-east-1\n  endpoint: "
            + team.rig().gateway().address()
            + "\n  %s\n";
    for (var way : List.of("--server-side=true", "--server-side=false")) {
      var kubectl =
          List.of(
              Rig.TOOLS.resolve("bin/kubectl").toString(),
              "--cache-dir=" + team.rig().file("kubectl"),
              "apply",
              way,
              "-f",
              "-");
      for (var step : List.of("create", "update")) {
        for (var blank :
            List.of(
                "namespaces: {matchLabels: }",
                "namespaces: {matchLabels: {}}",
                "namespaces: {matchLabels: {a: b, c: }}",
                "adoptable: [{name: a, namespaces: {matchExpressions: }}]")) {
          assertThat(team.rig().run(account.formatted(blank), kubectl).err())
              .as("%s %s %s", way, step, blank)
              .contains("blank");
        }
        team.rig()
            .run(
                account.formatted(
                    step.equals("create")
                        ? "namespaces: {matchLabels: {a: b}}"
                        : "namespaces: {matchLabels: {a: c}}"),
                kubectl)
            .ok();
      }
      team.delete("Account", team.namespace());
    }
  }
}
