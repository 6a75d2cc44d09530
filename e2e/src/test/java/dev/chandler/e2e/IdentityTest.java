package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.client.Cloud;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdentityTest {
  @Test
  void mayDoJustWhatItsAccessSays(Team team) {
    team.declare(
        "Identity",
        "app",
        "{access: [{bucket: r, level: Read}, {bucket: w, level: Write}, {bucket: rw, level: ReadWrite}]}");
    var names =
        Maps.toMap(List.of("r", "w", "rw", "none"), it -> team.provision("Bucket", it, "{}"));
    names.values().forEach(bucket -> team.rig().cloud().put(bucket, "k", "old"));
    team.awaitReady("Identity", "app");
    var app = team.cloudAs("app");

    assertThat(app.get(names.get("r"), "k")).isEqualTo("old");
    app.put(names.get("w"), "k", "new");
    app.put(names.get("rw"), "a key/with spaces+é", "new");
    assertThat(app.get(names.get("rw"), "a key/with spaces+é")).isEqualTo("new");
    var version = app.s3().headObject(it -> it.bucket(names.get("rw")).key("k")).versionId();
    assertThat(
            Stream.<Runnable>of(
                    () -> app.put(names.get("r"), "k", "new"),
                    () -> app.get(names.get("w"), "k"),
                    () -> app.get(names.get("none"), "k"),
                    () ->
                        app.s3()
                            .deleteObject(
                                it -> it.bucket(names.get("rw")).key("k").versionId(version)),
                    () -> app.s3().deleteBucketPolicy(it -> it.bucket(names.get("rw"))),
                    () -> app.iam().listRoles())
                .map(Cloud::refusal))
        .containsOnly("AccessDenied");
  }

  @Test
  void itsSecretIsInKubeAwsIamControllersFormat(Team team) {
    var role = team.provision("Identity", "app", "{}");
    var secret = team.secret("app-identity");
    var keys = Json.read(secret.get("credentials.json"));
    Object[] values =
        Stream.of("AccessKeyId", "SecretAccessKey", "SessionToken", "Expiration")
            .map(it -> keys.get(it).asText())
            .toArray();

    assertThat(secret)
        .isEqualTo(
            Map.of(
                "credentials",
                "[default]\naws_access_key_id = %s\naws_secret_access_key = %s\naws_session_token = %s\naws_expiration = %s\n"
                    .formatted(values),
                "credentials.json",
                "{\"Version\":1,\"AccessKeyId\":\"%s\",\"SecretAccessKey\":\"%s\",\"SessionToken\":\"%s\",\"Expiration\":\"%s\"}"
                    .formatted(values),
                "credentials.process",
                "[default]\ncredential_process = cat /meta/aws-iam/credentials.json\n",
                "expire",
                values[3],
                "role-arn",
                "arn:aws:iam::123456789012:role/" + role,
                "awsiamrole-generation",
                "1"));
    assertThat(secret.get("expire")).matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");
    assertThat(team.cloudAs("app").sts().getCallerIdentity().arn())
        .endsWith(role + "/" + team.namespace() + ".app");
    assertThat(Cloud.refusal(() -> team.rig().cloud().assume(secret.get("role-arn"), 900)))
        .as("only the operator is trusted")
        .isEqualTo("AccessDenied");
    assertThat(
            team.rig().read("operator.log") + team.status("Identity", "app") + team.events("app"))
        .doesNotContain(
            (String) values[1],
            (String) values[2],
            Rig.io(team.rig().sandbox::operatorEnvironment).get("AWS_SECRET_ACCESS_KEY"));
  }

  @Test
  void wakesWhenWhatItWaitsForArrives(Team team) {
    var account = "account: " + team.namespace();
    team.declare("Identity", "app", "{" + account + ", access: [{bucket: late, level: Read}]}");
    assertThat(team.await("Identity", "app", Reason.WaitingForDependency))
        .contains("Bucket late, which does not exist", "Account " + team.namespace());
    team.declare("Bucket", "late", "{" + account + "}");
    team.await("Bucket", "late", Reason.WaitingForDependency);
    assertThat(team.rig().calls(team.prefix())).isEmpty();

    team.declareAccount("");

    assertThat(team.awaitReady("Identity", "app").stages())
        .containsExactly(
            new Status.StageStatus("role", true), new Status.StageStatus("proof", true));
  }

  @Test
  void isNotAvailableUntilItsRoleWorks(Team team) throws IOException {
    try (var _ = team.rig().inject(Fault.of(Fault.Effect.DENY, "AssumeRole", team.prefix()))) {
      team.declare("Identity", "app", "{}");

      assertThat(team.await("Identity", "app", Reason.WaitingForCloud)).contains("AccessDenied");
      assertThat(team.status("Identity", "app").stages())
          .containsExactly(
              new Status.StageStatus("role", true), new Status.StageStatus("proof", false));
      assertThat(team.secretResource("app-identity").get()).isNull();
    }
    team.awaitReady("Identity", "app");
    assertThat(team.rig().writes(team.prefix())).containsExactly("CreateRole", "PutRolePolicy");
  }

  @Test
  void anAlteredSecretIsRebuiltFromSts(Team team) {
    team.provision("Identity", "app", "{}");
    var good = team.secret("app-identity");

    team.secretResource("app-identity")
        .edit(
            it ->
                it.edit()
                    .addToStringData("credentials.process", "evil")
                    .addToStringData("credentials", "evil")
                    .build());

    var repaired =
        eventually().until(() -> team.secret("app-identity"), it -> !it.containsValue("evil"));
    assertThat(repaired)
        .containsOnlyKeys(good.keySet())
        .containsEntry("credentials.process", good.get("credentials.process"));
    assertThat(team.cloudAs("app").sts().getCallerIdentity().arn()).contains(team.prefix());
  }

  @Test
  void takingAccessAwayTakesEffect(Team team) {
    var bucket = team.provision("Bucket", "a", "{}");
    team.provision("Identity", "app", "{access: [{bucket: a, level: ReadWrite}]}");
    team.cloudAs("app").put(bucket, "k", "v");

    team.provision("Identity", "app", "{}");

    assertThat(Cloud.refusal(() -> team.cloudAs("app").get(bucket, "k"))).isEqualTo("AccessDenied");
  }
}
