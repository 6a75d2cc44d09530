package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** These change how the operator runs, and remove a CRD, so they have a sandbox to themselves. */
@Execution(ExecutionMode.SAME_THREAD)
class DriftTest {
  private static Rig rig;

  @BeforeAll
  static void start() {
    rig = new Rig();
  }

  @AfterAll
  static void stop() throws IOException {
    rig.close();
  }

  @Test
  void settingsAreRepairedOnScheduleAndACleanCheckWritesNothing() {
    var team = new Team(rig.up("--drift-interval", "4s"), "drift");
    var bucket = team.provision("Bucket", "a", "{}");
    var role = team.provision("Identity", "app", "{access: [{bucket: a, level: Read}]}");

    rig.cloud()
        .s3()
        .putBucketVersioning(
            it -> it.bucket(bucket).versioningConfiguration(v -> v.status("Suspended")));
    rig.cloud().iam().deleteRolePolicy(it -> it.roleName(role).policyName("access"));

    eventually()
        .untilAsserted(
            () ->
                assertThat(team.events("a"))
                    .anyMatch(
                        it ->
                            it.startsWith("Warning Drifted")
                                && it.contains("status: \"Suspended\" -> \"Enabled\"")));
    eventually()
        .untilAsserted(
            () ->
                assertThat(team.events("app"))
                    .anyMatch(
                        it ->
                            it.startsWith("Warning Drifted")
                                && it.contains("aws_iam_role_policy.access")));
    eventually()
        .until(
            () -> rig.cloud().s3().getBucketVersioning(it -> it.bucket(bucket)).statusAsString(),
            "Enabled"::equals);
    eventually()
        .until(
            () -> rig.cloud().iam().listRolePolicies(it -> it.roleName(role)).policyNames(),
            List.of("access")::equals);

    awaitChecks(bucket, role);
    var before = List.of(versions(), rig.writes(""));
    awaitChecks(bucket, role);
    assertThat(List.of(versions(), rig.writes(""))).isEqualTo(before);
  }

  @Test
  void aRestartWithNothingChangedStartsNoRun() {
    var team = new Team(rig.up(), "restart");
    team.provision("Identity", "app", "{}");
    team.provision("Bucket", "a", "{}");
    Rig.kill(rig.process("operator"));
    team.secretResource("a-bucket").delete();
    team.secretResource("app-identity-env").delete();
    var calls = rig.calls(team.prefix());

    rig.up();

    assertThat(List.of(team.secret("a-bucket"), team.secret("app-identity-env")))
        .noneMatch(Map::isEmpty);
    assertThat(rig.calls(team.prefix())).isEqualTo(calls);
    assertThat(rig.process("operator").children()).isEmpty();
  }

  @Test
  @Thorough
  void removingACrdDestroysNothingWhateverThePolicy() {
    var team = new Team(rig.up(), "crd");
    var name = team.provision("Bucket", "a", "{deletionPolicy: Delete}");
    Rig.kill(rig.process("operator"));
    rig.kubectl("delete", "crd", "buckets.chandler.dev", "--wait=false").ok();
    eventually().until(() -> team.object("Bucket", "a").get().isMarkedForDeletion());

    rig.up();

    assertThat(team.object("Bucket", "a").get()).isNull();
    assertThat(team.provision("Bucket", "a", "{}")).isEqualTo(name);
    assertThat(rig.writes(name)).hasSize(Specimen.BUCKET.calls.writes());
    new Team(rig, "drift").provision("Bucket", "a", "{}");
    new Team(rig, "restart").provision("Bucket", "a", "{}");
  }

  /** Two more, so that at least one has run from start to end. */
  private static void awaitChecks(String bucket, String role) {
    Map.of(bucket, "GetBucketCors", role, "ListRolePolicies")
        .forEach(
            (name, action) -> {
              Callable<Long> count =
                  () ->
                      rig.calls(name).stream()
                          .filter(it -> it.get("action").asText().equals(action))
                          .count();
              long seen = Rig.io(count);
              eventually().until(count, now -> now >= seen + 2);
            });
  }

  private static String versions() {
    return rig.kubectl(
            "get",
            "accounts,buckets,identities,secrets,events",
            "-A",
            "-o",
            "jsonpath={.items[*].metadata.resourceVersion}")
        .ok();
  }
}
