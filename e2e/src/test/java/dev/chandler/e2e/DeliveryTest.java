package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Status;
import dev.chandler.aws.Statement;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.client.Cloud;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeliveryTest {
  private static final String KIND = "Identity";
  private static final String OPERATOR = "arn:aws:iam::123456789012:user/operator";

  @Test
  void theBestDeliveryAtCreationIsKept(Team team) {
    var spec = "{account: " + team.namespace() + ", serviceAccount: default}";
    team.declareAccount("");
    team.provision(KIND, "plain", spec);
    team.declare(KIND, "early", "{account: %s, delivery: WebIdentity}".formatted(team.namespace()));
    assertThat(team.await(KIND, "early", Reason.InvalidSpec))
        .contains("spec.delivery", "oidcIssuer");
    team.declareAccount("clusters: [{name: sandbox}]");
    team.provision(KIND, "agent", spec);
    team.declareAccount(
        "clusters: [{name: sandbox, oidcIssuer: '" + team.rig().sandbox.oidcIssuer() + "'}]");
    team.provision(KIND, "web", spec);
    team.awaitReady(KIND, "early");

    List.of("plain", "agent").forEach(name -> team.assertNoDrift(KIND, name));
    assertThat(
            Stream.of("plain", "agent", "web")
                .map(it -> team.status(KIND, it).field("delivery").orElseThrow()))
        .containsExactly("Secret", "PodIdentity", "WebIdentity");
    assertThat(team.secret("web-identity")).containsOnlyKeys("role-arn");
  }

  @Test
  void webIdentityTrustsOneSubjectInEachClusterOnceIamKnowsThem(Team team) {
    var rig = team.rig();
    var green = "https://green.example/" + team.namespace();
    team.declareAccount(
        "clusters: [{name: a, oidcIssuer: '%s'}, {name: b, oidcIssuer: '%s'}]"
            .formatted(rig.sandbox.oidcIssuer(), green));
    team.declare(KIND, "default", "{account: " + team.namespace() + "}");
    assertThat(team.await(KIND, "default", Reason.WaitingForCloud))
        .contains("oidc-provider/green.example", "sts.amazonaws.com");
    rig.cloud()
        .iam()
        .createOpenIDConnectProvider(
            it -> it.url(green).clientIDList("sts.amazonaws.com").thumbprintList("0".repeat(40)));
    var status = team.awaitReady(KIND, "default");

    var trust =
        Json.read(
            URLDecoder.decode(
                rig.cloud()
                    .iam()
                    .getRole(it -> it.roleName(status.name()))
                    .role()
                    .assumeRolePolicyDocument(),
                UTF_8));
    assertThat(trust.findValues("StringEquals"))
        .hasSize(2)
        .allSatisfy(
            it ->
                assertThat(it)
                    .map(JsonNode::asText)
                    .containsExactlyInAnyOrder(
                        "sts.amazonaws.com",
                        "system:serviceaccount:" + team.namespace() + ":default"));
    assertThat(rig.calls(status.name()))
        .anyMatch(it -> it.path("action").asText().equals("AssumeRoleWithWebIdentity"));
    var stranger =
        rig.kubectl(
                "create",
                "token",
                "-n",
                "chandler-system",
                "chandler",
                "--audience=sts.amazonaws.com")
            .ok()
            .strip();
    assertThat(
            Cloud.refusal(
                () ->
                    rig.cloud()
                        .sts()
                        .assumeRoleWithWebIdentity(
                            it ->
                                it.roleArn(status.field("roleArn").orElseThrow())
                                    .roleSessionName("other")
                                    .webIdentityToken(stranger))))
        .isEqualTo("AccessDenied");

    team.declareAccount("clusters: [{name: b, oidcIssuer: '%s'}]".formatted(green));
    assertThat(team.await(KIND, "default", Reason.InvalidSpec))
        .contains("this cluster's tokens come from " + rig.sandbox.oidcIssuer());
  }

  @Test
  void aChangeOfDeliveryRollsThePodsAndTheFormerOneGoesWithItsLastPod(Team team) {
    team.createSecret("copy", Map.of("mine", "stays"));
    var spec = "{secret: {name: copy, adopt: true}, delivery: %s}";
    var role = team.provision(KIND, "default", spec.formatted("Secret"));
    team.deploy("app", "identity/default");
    team.awaitFollowed("app");

    team.provision(KIND, "default", spec.formatted("PodIdentity"));
    assertThat(team.secret("copy"))
        .containsKey("mine")
        .doesNotContainKeys("credentials", "credentials.json");
    assertThat(team.secret("default-identity-env"))
        .containsKey("AWS_CONTAINER_CREDENTIALS_FULL_URI")
        .doesNotContainKey("AWS_SHARED_CREDENTIALS_FILE");
    eventually().until(() -> team.checksum("app") != null);
    team.rig().kube().resource(team.ledger(KIND, "default")).delete();
    team.reconcile(KIND, "default");
    team.awaitReady(KIND, "default");
    team.create(team.podUsing("old", "identity/default"));
    team.awaitRunning("old");
    team.provision(KIND, "default", spec.formatted("WebIdentity"));
    team.assertNoDrift(KIND, "default");
    assertThat(team.rig().writes(team.prefix()))
        .as("a pod still uses it")
        .doesNotContain("DeletePodIdentityAssociation");
    assertThat(team.await(KIND, "default", Reason.Proven)).contains("Pod", "old");
    team.rig().kube().resource(team.pod("old")).delete();
    eventually()
        .until(() -> team.rig().writes(team.prefix()).contains("DeletePodIdentityAssociation"));

    assertThat(team.rig().writes(team.prefix()))
        .containsOnlyOnce(
            "CreateRole", "CreatePodIdentityAssociation", "DeletePodIdentityAssociation");
    assertThat(team.secret("default-identity-env").get("AWS_ROLE_ARN")).endsWith(role);
  }

  @Test
  void policiesAndStatementsNeedTheAccountsLeaveAndGoWithIt(Team team) {
    var cloud = team.rig().cloud();
    var bucket = team.provision("Bucket", "b", "{}");
    cloud.put(bucket, "k", "v");
    var reading =
        Statement.document(List.of(Statement.allow(List.of("s3:GetObject"), List.of("*"))));
    var policy =
        cloud
            .iam()
            .createPolicy(it -> it.policyName(team.namespace()).policyDocument(reading))
            .policy()
            .arn();
    team.declareAccount("");
    team.declare(
        KIND,
        "app",
        "{account: %s, policies: ['%s'], statements: [{actions: ['s3:PutObject'], resources: ['arn:aws:s3:::%3$s/*']}, {effect: Deny, actions: ['s3:*'], resources: ['arn:aws:s3:::%3$s/no']}]}"
            .formatted(team.namespace(), policy, bucket));
    assertThat(team.await(KIND, "app", Reason.NotAllowed))
        .contains("spec.policies", "allowedPolicies", "spec.statements[0]", "s3:PutObject on")
        .doesNotContain("statements[1]");
    assertThat(team.rig().calls(team.prefix() + "app")).isEmpty();

    var statements =
        "allowedStatements: [{actions: ['s3:Put*'], resources: ['arn:aws:s3:::%s*'], namespaces: {}}]"
            .formatted(team.prefix());
    team.declareAccount(
        statements + ", allowedPolicies: [{arn: '" + policy + "', namespaces: {}}]");
    team.awaitReady(KIND, "app");
    var app = team.cloudAs("app");
    app.put(bucket, "k", "new");
    assertThat(app.get(bucket, "k")).isEqualTo("new");
    assertThat(Cloud.refusal(() -> app.put(bucket, "no", "v"))).isEqualTo("AccessDenied");

    team.declareAccount(statements);
    assertThat(team.await(KIND, "app", Reason.NotAllowed)).doesNotContain("spec.statements");
    assertThat(Cloud.refusal(() -> app.get(bucket, "k"))).isEqualTo("AccessDenied");
    app.put(bucket, "k", "still");
    assertThat(team.status(KIND, "app").is(Status.AVAILABLE)).isTrue();

    team.declare(
        KIND, "app", "{account: %s, suspend: true, preset: missing}".formatted(team.namespace()));
    team.await(KIND, "app", Reason.Suspended);
    team.declareAccount("");
    eventually()
        .until(() -> !cloud.policyOf(team.status(KIND, "app").name()).contains("s3:PutObject"));
  }

  @Test
  void aNamespaceThatIsNoLongerAdmittedLosesItsWayIn(Team team) {
    var account = "{region: us-east-1, endpoint: '" + team.rig().gateway().address() + "', %s}";
    team.declare(
        "Account",
        team.namespace(),
        account.formatted("clusters: [{name: sandbox}], namespaces: {}"));
    team.provision(KIND, "a", "{account: " + team.namespace() + "}");

    team.declare("Account", team.namespace(), account.formatted("clusters: [{name: sandbox}]"));
    team.await(KIND, "a", Reason.NamespaceNotAdmitted);
    eventually()
        .until(() -> team.rig().writes(team.prefix()).contains("DeletePodIdentityAssociation"));
    team.reconcile(KIND, "a");
    assertThat(team.await(KIND, "a", Reason.NamespaceNotAdmitted)).doesNotContain("carried out");

    team.declare("Account", team.namespace(), account.formatted("namespaces: {}"));
    assertThat(team.await(KIND, "a", Reason.InvalidSpec)).contains("spec.clusters");
    team.delete(KIND, "a");
    assertThat(team.rig().cloud().roles(team.prefix())).isEmpty();
  }

  @Test
  void itsOwnRoleIsNeverSwappedAwayAndADriftCheckTakesNoSession(Team team) {
    var role = team.provision(KIND, "a", "{}");
    var arn = team.status(KIND, "a").field("roleArn").orElseThrow();
    Supplier<Long> sessions =
        () ->
            team.rig().calls(role).stream()
                .filter(it -> it.path("action").asText().equals("AssumeRole"))
                .count();
    long before = sessions.get();
    team.assertNoDrift(KIND, "a");
    assertThat(sessions.get()).isEqualTo(before);

    team.declare(KIND, "a", "{roleArn: '" + arn + "'}");
    assertThat(team.await(KIND, "a", Reason.InvalidSpec)).contains("a role of its own");
    assertThat(team.cloudAs("a").sts().getCallerIdentity().arn()).contains(role);
  }

  @Test
  void anExistingRolesKeysGoWhenItIsChangedOrWithdrawn(Team team) {
    var first = team.rig().cloud().createRole(team.prefix() + "first", OPERATOR);
    var closed =
        team.rig()
            .cloud()
            .createRole(team.prefix() + "closed", "arn:aws:iam::123456789012:user/admin");
    var writes = team.rig().writes(team.prefix());
    var spec = "{account: " + team.namespace() + ", roleArn: '%s'}";
    var allowed =
        "allowedRoles: [{arn: 'arn:aws:iam::123456789012:role/"
            + team.prefix()
            + "*', namespaces: %s}]";
    team.declareAccount(allowed.formatted("{matchLabels: {a: b}}"));
    team.declare(KIND, "app", spec.formatted(first));
    assertThat(team.await(KIND, "app", Reason.NotAllowed)).contains("spec.roleArn", "allowedRoles");
    team.declareAccount(allowed.formatted("{}"));
    assertThat(team.awaitReady(KIND, "app").field("roleArn").orElseThrow()).isEqualTo(first);
    assertThat(team.cloudAs("app").sts().getCallerIdentity().arn())
        .endsWith("first/" + team.namespace() + ".app");

    team.declare(KIND, "app", spec.formatted(closed));
    team.await(KIND, "app", Reason.WaitingForCloud);
    assertHasNoKeys(team);
    team.provision(KIND, "app", spec.formatted(first));
    assertThat(team.secret("app-identity")).containsKey("credentials");
    team.declareAccount("");
    team.await(KIND, "app", Reason.NotAllowed);
    assertHasNoKeys(team);
    team.delete(KIND, "app");

    assertThat(team.rig().writes(team.prefix()))
        .as("the roles are never touched")
        .isEqualTo(writes);
  }

  @Test
  void twelveHoursAreAskedForAndRenewalFollowsTheOneThatIsGiven(Team team) {
    team.declareAccount(
        "roleArn: '" + team.rig().cloud().createRole(team.prefix() + "chained", OPERATOR) + "'");
    assertThatThrownBy(() -> team.declare(KIND, "a", "{sessionSeconds: 900}"))
        .hasMessageContaining("spec.sessionSeconds");

    team.declare(KIND, "long", "{sessionSeconds: 43200}");
    team.provision(KIND, "short", "{sessionSeconds: 43200, account: " + team.namespace() + "}");
    team.awaitReady(KIND, "long");

    Map.of("long", 12, "short", 1)
        .forEach(
            (name, hours) -> {
              var marks =
                  team.secretResource(name + "-identity").require().getMetadata().getAnnotations();
              var expires = Instant.parse(marks.get("chandler.dev/expires"));
              assertThat(Duration.between(Instant.now(), expires))
                  .isBetween(Duration.ofHours(hours).minusMinutes(10), Duration.ofHours(hours));
              assertThat(
                      Duration.between(Instant.parse(marks.get("chandler.dev/renew-at")), expires))
                  .isBetween(Duration.ofMinutes(20), Duration.ofMinutes(24));
            });
  }

  @Test
  void renewalGoesOnWhileARunIsStalledAndARunOutlivesItsOwnSession(Team team) throws IOException {
    var rig = team.rig();
    team.declareAccount(
        "roleArn: '" + rig.cloud().createRole(team.prefix() + "runner", OPERATOR) + "'");
    try (var _ = rig.gateway().shortenSessions(team.prefix() + "app", Duration.ofSeconds(6));
        var held =
            rig.inject(
                Fault.of(Fault.Effect.STALL_REPLY, "CreateRole", team.prefix() + "b")
                    .limitedTo(1))) {
      team.provision(KIND, "app", "{account: " + team.namespace() + "}");
      team.declare(KIND, "b", "{account: " + team.namespace() + "}");
      eventually().until(() -> held.hits() == 1);
      rig.gateway().expireSessions(team.prefix() + "runner");
      var expiries = new HashSet<String>();
      eventually()
          .until(
              () ->
                  expiries.add(team.secret("app-identity").get("expire")) && expiries.size() == 3);
    }

    var role = team.awaitReady(KIND, "b").name();
    assertThat(team.events("b")).anyMatch(it -> it.contains("ExpiredToken"));
    assertThat(rig.writes(role))
        .containsOnlyOnce("CreateRole")
        .noneMatch(it -> it.startsWith("Delete"));
  }

  @Test
  void theOperatorGetsNoTokenForTheClusterAndDeletesNoOtherSecret(Team team) {
    var as = "--as=system:serviceaccount:chandler-system:chandler";
    team.createSecret("mine", Map.of("a", "b"));

    assertThat(
            team.rig().kubectl(as, "-n", team.namespace(), "create", "token", "default").failed(1))
        .contains("only for tokens that are for STS");
    assertThat(team.rig().kubectl(as, "-n", team.namespace(), "delete", "secret", "mine").failed(1))
        .contains("may delete only");
  }

  private static void assertHasNoKeys(Team team) {
    assertThat(team.secret("app-identity"))
        .doesNotContainKeys("credentials", "credentials.json", "expire");
    assertThat(team.status(KIND, "app").is(Status.AVAILABLE)).isFalse();
  }
}
