package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.chandler.aws.Kiam;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.roles.AwsIamRole;
import dev.chandler.operator.wiring.KiamRole;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.sandbox.cloud.Fault;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The requests of kube-aws-iam-controller and kiam, in their own words. */
class DropInTest {
  private static final String OPERATOR = "arn:aws:iam::123456789012:user/operator";
  private static final Map<String, String> HERITAGE = Map.of("heritage", "kube-aws-iam-controller");

  @Test
  void anAwsIamRoleGetsTheOriginalsSecretStatusEventsAndLogLines(Team team) {
    var arn = team.rig().cloud().createRole(team.prefix() + "App_1", OPERATOR);
    declare(team, "app", "{roleReference: " + team.prefix() + "App_1}");

    var content = team.secret("app");
    var secret = team.secretResource("app").require();
    assertThat(content)
        .containsOnlyKeys(
            "credentials",
            "credentials.json",
            "credentials.process",
            "expire",
            "role-arn",
            "awsiamrole-generation")
        .containsEntry("role-arn", arn)
        .containsEntry("awsiamrole-generation", "1");
    assertThat(secret.getMetadata().getLabels())
        .isEqualTo(
            Map.of("team", "shop", "heritage", "kube-aws-iam-controller", "type", "awsiamrole"));
    assertThat(secret.getMetadata().getOwnerReferences())
        .map(it -> it.getApiVersion() + " " + it.getKind() + " " + it.getController())
        .containsExactly("zalando.org/v1 AWSIAMRole null");
    assertThat(caller(team, "app")).endsWith("App_1/" + team.namespace() + ".app");
    eventually()
        .until(
            () -> role(team, "app").require().getStatus(),
            new AwsIamRole.Status(1L, arn, content.get("expire"))::equals);

    team.secretResource("app")
        .edit(
            it ->
                it.edit()
                    .addToStringData("credentials.process", "evil")
                    .editMetadata()
                    .withLabels(null)
                    .endMetadata()
                    .build());
    eventually()
        .until(
            () -> team.secretResource("app").require(),
            it ->
                it.getData().equals(secret.getData()) && it.getMetadata().getLabels().size() == 3);
    team.secretResource("app").delete();
    assertThat(caller(team, "app")).contains("App_1");
    eventually().until(() -> team.events("app").size() == 3);
    assertThat(team.events("app"))
        .map(it -> it.replaceAll(":.*", ""))
        .containsOnly("Normal CreateCredentials", "Normal UpdateCredentials");

    role(team, "app").delete();
    eventually().until(() -> team.secretResource("app").get() == null);
    for (var action : List.of("create", "update", "delete")) {
      eventually()
          .until(
              () ->
                  team.rig()
                      .read("operator.log")
                      .contains(
                          "action=%s role-arn=%s secret=app namespace=%s expire=20"
                              .formatted(action, arn, team.namespace())));
    }
    assertThat(team.rig().read("operator.log"))
        .doesNotContain(
            Json.read(content.get("credentials.json")).path("SecretAccessKey").asText());
  }

  @Test
  void theOriginalsSecretIsTakenOverInPlaceAndNoOtherIsTouched(Team team) throws IOException {
    var arn = team.rig().cloud().createRole(team.prefix() + "a", OPERATOR);
    var old = create(team, "app", HERITAGE, Map.of("credentials", "old", "role-arn", arn));
    var foreign = create(team, "taken", Map.of(), Map.of("password", "mine"));
    declare(team, "taken", "{roleReference: '" + arn + "'}");
    try (var _ = team.rig().inject(Fault.of(Fault.Effect.THROTTLE, "AssumeRole", arn))) {
      declare(team, "app", "{roleReference: '" + arn + "', roleSessionDuration: 900}");
      awaitEvent(team, "app", "Warning GetCredentialsFailed");
      assertThat(team.secretResource("app").require()).isEqualTo(old);
    }

    eventually().until(() -> team.secret("app").containsKey("expire"));
    awaitEvent(team, "taken", "Warning CreateSecretFailed");
    assertThat(team.secretResource("app").require().getMetadata().getUid())
        .isEqualTo(old.getMetadata().getUid());
    assertThat(team.secretResource("taken").require()).isEqualTo(foreign);
    eventually()
        .during(Duration.ofSeconds(3))
        .until(
            () ->
                team.rig().calls(arn).stream()
                        .filter(
                            it ->
                                it.path("action").asText().equals("AssumeRole")
                                    && it.path("status").asInt() == 200)
                        .count()
                    == 1);
  }

  @ParameterizedTest
  @CsvSource({"missing, AccessDenied", "arn:aws:iam::999999999999:role/theirs, spec.allowedRoles"})
  void afterAChangeThatFailsTheOldRolesKeysAreGone(String next, String cause, Team team) {
    declare(
        team,
        "app",
        "{roleReference: '" + team.rig().cloud().createRole(team.prefix() + "a", OPERATOR) + "'}");
    team.secret("app");

    declare(team, "app", "{roleReference: '" + next + "'}");

    awaitEvent(team, "app", cause);
    eventually()
        .until(
            () -> role(team, "app").require().getStatus(),
            new AwsIamRole.Status(2L, null, null)::equals);
    assertThat(team.secret("app")).isEmpty();
  }

  @Test
  void aMountedSecretLastsAsLongAsAPodOfItsNamespaceWantsIt(Team team, Team other) {
    team.rig().cloud().createRole(team.prefix() + "a", OPERATOR);
    var name = "aws-iam-" + team.prefix() + "a";
    create(team, "aws-iam-orphan", HERITAGE, Map.of("credentials", "old"));
    var lookAlike = create(team, "aws-iam-notes", HERITAGE, Map.of("notes", "keep"));
    team.create(mounting(team, "one", name));
    team.create(mounting(team, "two", name));
    team.awaitRunning("one");
    other.create(mounting(other, "one", name));

    assertThat(team.secret(name))
        .containsOnlyKeys("credentials", "credentials.json", "credentials.process", "expire");
    assertThat(team.secretResource(name).require().getMetadata())
        .matches(it -> it.getLabels().equals(HERITAGE) && it.getOwnerReferences().isEmpty());
    assertThat(caller(other, name)).contains("/" + other.namespace() + ".");

    var theirs = other.secretResource(name).require();
    team.rig().kube().resource(team.pod("one")).withGracePeriod(0).delete();
    other.rig().kube().resource(other.pod("one")).withGracePeriod(0).delete();
    eventually()
        .during(Duration.ofSeconds(3))
        .until(() -> theirs.equals(other.secretResource(name).get()));
    eventually()
        .until(
            () ->
                other.secretResource(name).get() == null
                    && team.secretResource("aws-iam-orphan").get() == null);
    assertThat(caller(team, name)).contains("/" + team.namespace() + ".");
    assertThat(team.secretResource("aws-iam-notes").require()).isEqualTo(lookAlike);
  }

  @Test
  void kiamsAnnotationIsServedWhileTheNamespacePermitsIt(Team team) {
    var arn = team.rig().cloud().createRole(team.prefix() + "admin", OPERATOR);
    permit(team, ".*:role/" + team.prefix() + "a|.*:role/b");
    team.create(
        team.podUsing("p", "")
            .editMetadata()
            .withAnnotations(
                Map.of(Kiam.ROLE, team.prefix() + "admin", "iam.amazonaws.com/session-name", "web"))
            .endMetadata());
    team.create(mounting(team, "legacy", "aws-iam-any"));
    declare(team, "theirs", "{roleReference: 'arn:aws:iam::999999999999:role/theirs'}");

    awaitEvent(team, "p", "does not match the whole of " + arn);
    var listed = team.chandler("", "roles");
    assertThat(listed.exitCode()).isOne();
    assertThat(listed.out())
        .containsPattern("REFUSED .* pod/p ")
        .containsPattern("REFUSED .* awsiamrole/theirs ")
        .containsPattern("ok .* pod/legacy ")
        .contains("1 would be served, and 2 refused");
    assertThat(team.rig().calls(arn))
        .noneMatch(it -> it.path("action").asText().equals("AssumeRole"));

    permit(team, ".*:role/" + team.prefix() + "admin");
    team.awaitRunning("p");
    var python = Rig.TOOLS.resolve("bin/python").toString();
    assertThat(
            team.chandler(
                    "",
                    "run",
                    "--isolated",
                    "pod/p",
                    "--",
                    python,
                    "-c",
                    "import boto3; print(boto3.client('sts').get_caller_identity()['Arn'])")
                .ok())
        .contains("admin/kiam-web");

    var secret = team.secretResource(new KiamRole(team.prefix() + "admin", "web", "").secret());
    team.rig().kubectl("annotate", "-n", team.namespace(), "pod/p", Kiam.ROLE + "-").ok();
    secret.delete();
    eventually().until(() -> secret.get() != null);
    permit(team, "");
    eventually().until(() -> secret.get() == null);
  }

  @Test
  void theOperatorIsHealthyAndCountsItsCredentials(Team team) throws IOException {
    declare(
        team,
        "app",
        "{roleReference: '" + team.rig().cloud().createRole(team.prefix() + "a", OPERATOR) + "'}");
    team.secret("app");

    var server = URI.create("http://127.0.0.1:" + team.rig().sandbox.healthPort());
    Function<String, String> get =
        path -> Rig.io(() -> Resources.toString(server.resolve(path).toURL(), UTF_8));
    assertThat(Stream.of("/healthz", "/readyz").map(get)).containsOnly("ok\n");
    assertThat(get.apply("/metrics"))
        .containsPattern("chandler_sts_calls_total.result=\"issued\". [1-9]")
        .containsPattern("chandler_credentials_least_expiry_seconds -?\\d");
  }

  static void declare(Team team, String name, String spec) {
    team.apply(
        "{apiVersion: zalando.org/v1, kind: AWSIAMRole, metadata: {name: %s, labels: {team: shop}}, spec: %s}"
            .formatted(name, spec));
  }

  static PodBuilder mounting(Team team, String pod, String secret) {
    return team.podUsing(pod, "")
        .editMetadata()
        .withAnnotations(null)
        .endMetadata()
        .editSpec()
        .addNewVolume()
        .withName("iam")
        .withNewSecret()
        .withSecretName(secret)
        .endSecret()
        .endVolume()
        .endSpec();
  }

  private static io.fabric8.kubernetes.client.dsl.Resource<AwsIamRole> role(
      Team team, String name) {
    return team.rig()
        .kube()
        .resources(AwsIamRole.class)
        .inNamespace(team.namespace())
        .withName(name);
  }

  private static Secret create(
      Team team, String name, Map<String, String> labels, Map<String, String> content) {
    return team.rig()
        .kube()
        .resource(
            Secrets.of(team.namespace(), name, content)
                .edit()
                .editMetadata()
                .withLabels(labels)
                .endMetadata()
                .build())
        .create();
  }

  private static String caller(Team team, String secret) {
    return team.cloudFrom(secret).sts().getCallerIdentity().arn();
  }

  private static void permit(Team team, String expression) {
    team.rig()
        .kubectl(
            "annotate",
            "--overwrite",
            "namespace",
            team.namespace(),
            "iam.amazonaws.com/permitted=" + expression)
        .ok();
  }

  private static void awaitEvent(Team team, String name, String text) {
    eventually()
        .untilAsserted(() -> assertThat(team.events(name)).anyMatch(it -> it.contains(text)));
  }
}
