package dev.chandler.e2e.safety;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The cloud ends up as the spec says, and a check neither writes for ever nor misreads an error.
 */
class ConvergenceTest {
  @Test
  void anErrorIsNotClassedByWhatAUserWrote(Team team) {
    for (var text :
        List.of(
            "ExpiredToken",
            "Plugin did not respond",
            "https response error StatusCode: 500, RequestID: 1, api error ExpiredToken")) {
      team.declare("Queue", "q", "{fifo: true, overrides: {deduplication_scope: '" + text + "'}}");
      assertThat(team.await("Queue", "q", Reason.CloudRefused)).contains(text);
    }
  }

  @Test
  void driftIsReportedAlthoughTheFirstCheckWasThrottled(Team team) throws IOException {
    var role = team.provision("Identity", "a", "{}");
    team.rig().cloud().iam().deleteRolePolicy(it -> it.roleName(role).policyName("access"));

    try (var _ = team.rig().inject(Fault.of(Fault.Effect.THROTTLE, "GetRole", role))) {
      team.reconcile("Identity", "a");
      team.await("Identity", "a", Reason.Retrying);
    }

    team.awaitReady("Identity", "a");
    assertThat(team.events("a")).anyMatch(it -> it.contains("Drifted"));
  }

  @Test
  void aDifferenceThatNoRepairRemovesIsReportedOnce(Team team) {
    team.declare(
        "Recipe",
        team.namespace(),
        Json.write(
            Map.of(
                "namespaces",
                Map.of(),
                "module",
                Map.of(
                    "files",
                    Map.of(
                        "main.tf",
                        """
        variable "name" { type = string }
        resource "aws_cloudwatch_log_group" "this" {
          name = var.name
          tags = { at = uuid() }
        }
        """)))));
    team.provision("Resource", "r", "{recipe: " + team.namespace() + "}");
    team.reconcile("Resource", "r");
    var writes = team.rig().writes(team.prefix());

    team.reconcile("Resource", "r");

    assertThat(team.rig().writes(team.prefix())).isEqualTo(writes);
    assertThat(team.events("r")).filteredOn(it -> it.contains("NotRepaired")).hasSize(1);
    assertThat(team.await("Resource", "r", Reason.Proven)).contains("but it came back");
  }

  @Test
  void movingAParameterBetweenTheTwoListsWritesNothing(Team team) {
    team.provision("Database", "a", "{parameters: {log_statement: mod}}");
    var writes = team.rig().writes(team.prefix());

    team.provision("Database", "a", "{rebootParameters: {log_statement: mod}}");

    team.assertNoDrift("Database", "a");
    assertThat(team.rig().writes(team.prefix())).isEqualTo(writes);
  }

  @Test
  void aChangedPrefixAndALostLedgerMakeNoSecondResource(Team team) {
    var account = "account: " + team.namespace();
    team.declareAccount("namePrefix: old");
    team.declare("Bucket", "retained", "{" + account + "}");
    team.declare("Database", "retained", "{" + account + "}");
    team.declare("Queue", "gone", "{" + account + "}");
    var live = team.provision("Database", "live", "{" + account + "}");
    var retained =
        Maps.toMap(List.of("Bucket", "Database"), kind -> team.awaitReady(kind, "retained").name());
    team.awaitReady("Queue", "gone");
    retained.keySet().forEach(kind -> team.delete(kind, "retained"));
    team.declareAccount("namePrefix: new");
    team.awaitReady("Account", team.namespace());
    team.rig().cloud().sqs().deleteQueue(it -> it.queueUrl(team.secret("gone-queue").get("url")));

    Stream.of(
            team.ledger("Database", "live"),
            team.ledger("Database", "retained"),
            team.ledger("Bucket", "retained"),
            team.ledger("Queue", "gone"))
        .forEach(it -> team.rig().kube().resource(it).delete());
    team.reconcile("Database", "live");
    team.reconcile("Queue", "gone");

    assertThat(team.awaitReady("Database", "live").name()).isEqualTo(live);
    retained.forEach(
        (kind, name) ->
            assertThat(team.provision(kind, "retained", "{" + account + "}")).isEqualTo(name));
    team.await("Queue", "gone", Reason.Vanished);
    assertThat(team.rig().writes("new-" + team.prefix())).isEmpty();
  }

  @Test
  void planFailsWhereApplyWouldBeRefused(Team team) {
    team.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {count/configmaps: '0'}}}");
    var manifests =
        Team.manifest("Bucket", "a", "{}")
            + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}\n";

    assertThat(team.chandler(manifests, "plan", "-f", "-").failed(1)).contains("quota");
    var refused =
        team.chandler(
            Team.manifest(
                "Identity", "a", "{policies: ['arn:aws:iam::aws:policy/AmazonSQSFullAccess']}"),
            "plan",
            "-f",
            "-");
    assertThat(refused.exitCode()).isOne();
    assertThat(refused.out()).contains("allowedPolicies");
  }
}
