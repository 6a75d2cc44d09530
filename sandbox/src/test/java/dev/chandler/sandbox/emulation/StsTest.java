package dev.chandler.sandbox.emulation;

import static dev.chandler.sandbox.client.Cloud.refusal;
import static dev.chandler.sandbox.emulation.Emulator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.chandler.aws.Statement;
import dev.chandler.sandbox.client.Cloud;
import dev.chandler.sandbox.cloud.Fault;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewBuilder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;
import software.amazon.awssdk.services.sts.model.Credentials;
import software.amazon.awssdk.services.sts.model.StsException;
import software.amazon.awssdk.services.sts.model.Tag;

@NeedsSandbox
class StsTest {
  private static final String ADMIN = "arn:aws:iam::123456789012:user/admin";
  private static final String AUDIENCE = "sts.amazonaws.com";

  private final Team team;
  private final Emulator emulator;
  private final Cloud cloud;
  private final Tokens tokens;

  StsTest(Team team) {
    this.team = team;
    emulator = team.emulator();
    cloud = emulator.cloud();
    tokens = new Tokens(team);
  }

  @Test
  void aTokenGetsASessionThatIsHeldToTheRolesPolicies() {
    var role = webRole(cloud, "123456789012");
    var bucket = team.prefix() + "a";
    cloud.s3().createBucket(it -> it.bucket(bucket));
    cloud.put(bucket, "k", "v");
    var app = exchange(role, tokens.of("app", AUDIENCE), 3600);
    assertThat(app.sts().getCallerIdentity().arn()).endsWith(team.prefix() + "web/pod");
    assertThat(refusal(() -> app.get(bucket, "k"))).isEqualTo("AccessDenied");

    var readOnly = "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess";
    attach(readOnly);
    assertThat(app.get(bucket, "k")).isEqualTo("v");
    assertThat(refusal(() -> app.put(bucket, "k", "w"))).isEqualTo("AccessDenied");
    assertThat(
            cloud
                .iam()
                .listAttachedRolePolicies(it -> it.roleName(team.prefix() + "web"))
                .attachedPolicies())
        .map(it -> it.policyArn())
        .containsExactly(readOnly);

    var write = Statement.document(List.of(Statement.allow(List.of("s3:PutObject"), List.of("*"))));
    attach(
        cloud.iam().createPolicy(it -> it.policyName(bucket).policyDocument(write)).policy().arn());
    app.put(bucket, "k", "w");
    attach("arn:aws:iam::aws:policy/AmazonSQSFullAccess");
    app.sqs().listQueues();

    assertThat(emulator.log().calls(role))
        .map(
            it ->
                it.path("action").asText()
                    + " "
                    + it.path("session").asText()
                    + it.path("key").asText())
        .containsExactly("AssumeRoleWithWebIdentity pod");
    assertThat(emulator.log().calls(bucket + "/k").getLast().path("key").asText())
        .isEqualTo(app.keys().accessKeyId());
  }

  @Test
  void webIdentityRefusesWhatAwsRefuses() throws IOException {
    var role = webRole(cloud, "123456789012");
    var good = tokens.of("app", AUDIENCE);
    assertThat(
            List.of(
                "not a token",
                tokens.signedByAnother(good),
                tokens.of("app", "another"),
                tokens.with(good, "iss", "https://another.invalid")))
        .map(token -> refusal(() -> exchange(role, token, 900)))
        .containsOnly("InvalidIdentityToken");
    assertThat(refusal(() -> exchange(role, tokens.expired(good), 900)))
        .isEqualTo("ExpiredTokenException");
    assertThat(refusal(() -> exchange(role, tokens.of("other", AUDIENCE), 900)))
        .isEqualTo("AccessDenied");
    assertThat(refusal(() -> exchange(role + "-unknown", good, 900))).isEqualTo("AccessDenied");
    var forUsers = cloud.createRole(team.prefix() + "users", ADMIN);
    assertThat(refusal(() -> exchange(forUsers, good, 900))).isEqualTo("AccessDenied");
    assertThat(refusal(() -> cloud.assume(role, 900))).isEqualTo("AccessDenied");
    assertThatThrownBy(() -> exchange(role, good, 7200)).hasMessageContaining("MaxSessionDuration");
    try (var _ = emulator.inject(Fault.of(Fault.Effect.DENY, "AssumeRole.*", role))) {
      assertThat(refusal(() -> exchange(role, good, 900))).isEqualTo("AccessDenied");
    }
    cloud.iam().updateRole(it -> it.roleName(team.prefix() + "web").maxSessionDuration(7200));
    exchange(role, good, 7200);
  }

  @Test
  void onlyTheDefaultAccountKnowsTheIssuerUntilAnotherIsTold() {
    assertThat(
            cloud
                .iam()
                .getOpenIDConnectProvider(
                    it -> it.openIDConnectProviderArn(provider("123456789012")))
                .clientIDList())
        .containsExactly(AUDIENCE);
    // An account of its own, which no other test expects to have no provider.
    var account = "555555555" + team.namespace().substring(1);
    var other = emulator.cloud(account);
    var role = webRole(other, account);
    var token = tokens.of("app", AUDIENCE);
    assertThatThrownBy(() -> exchange(role, token, 900))
        .hasMessageContaining("No OpenIDConnect provider");
    other
        .iam()
        .createOpenIDConnectProvider(
            it -> it.url(emulator.sandbox.oidcIssuer()).clientIDList(AUDIENCE, "second"));
    assertThat(exchange(role, token, 900).sts().getCallerIdentity().account()).isEqualTo(account);
    assertThat(refusal(() -> exchange(role, tokens.of("app", "second"), 900)))
        .as("a client of the provider that the trust does not name")
        .isEqualTo("AccessDenied");
  }

  @Test
  void theApiServerStillTakesTokensOfItsFormerIssuer() {
    var former = "https://kubernetes.default.svc";
    var token = tokens.with(tokens.of("app", former), "iss", former);
    var review = new TokenReviewBuilder().withNewSpec().withToken(token).endSpec().build();
    assertThat(emulator.kube().tokenReviews().create(review).getStatus().getAuthenticated())
        .isTrue();
  }

  @Test
  void assumeRoleChecksItsInputAndTheExternalId() {
    var role =
        role(
            cloud,
            "vendor",
            """
            "Principal": {"AWS": "%s"}, "Action": "sts:AssumeRole",
            "Condition": {"StringEquals": {"sts:ExternalId": "a:b/c"}}"""
                .formatted(ADMIN));
    var good =
        AssumeRoleRequest.builder()
            .roleArn(role)
            .roleSessionName("ns.app")
            .externalId("a:b/c")
            .build();
    Function<Consumer<AssumeRoleRequest.Builder>, AbstractStringAssert<?>> refused =
        change ->
            assertThat(
                assertThrows(StsException.class, () -> cloud.sts().assumeRole(good.copy(change)))
                    .awsErrorDetails()
                    .toString());
    refused
        .apply(it -> it.roleSessionName("ns/app"))
        .contains("ValidationError", "'roleSessionName'", "pattern");
    refused.apply(it -> it.roleSessionName("a".repeat(65))).contains("less than or equal to 64");
    refused.apply(it -> it.externalId("a b")).contains("ValidationError", "'externalId'");
    refused.apply(it -> it.externalId("a")).contains("greater than or equal to 2");
    refused.apply(it -> it.durationSeconds(43_201)).contains("'durationSeconds'");
    refused.apply(it -> it.durationSeconds(3601)).contains("MaxSessionDuration");
    refused.apply(it -> it.externalId("wrong")).contains("AccessDenied");
    refused.apply(it -> it.externalId(null)).contains("AccessDenied");
    refused.apply(it -> it.sourceIdentity("me")).contains("sts:SetSourceIdentity");
    refused
        .apply(it -> it.tags(Tag.builder().key("a").value("b").build()))
        .contains("sts:TagSession");
    cloud.sts().assumeRole(good);

    var call = emulator.log().calls(role).getLast();
    assertThat(call.path("session").asText()).isEqualTo("ns.app");
    assertThat(call.path("key").asText()).isEqualTo(cloud.keys().accessKeyId());
  }

  @Test
  void throttlingIsABadRequest() throws IOException {
    var role = cloud.createRole(team.prefix() + "busy", ADMIN);
    try (var _ =
        emulator.inject(Fault.of(Fault.Effect.THROTTLE, "AssumeRole", role).limitedTo(1))) {
      cloud.assume(role, 900);
    }
    assertThat(emulator.log().calls(role))
        .map(it -> it.path("status").asInt())
        .containsExactly(400, 200);
  }

  @Test
  void sessionsCanBeShortenedAndEnded() throws IOException {
    var role = cloud.createRole(team.prefix() + "brief", ADMIN);
    var bystander = cloud.assume(cloud.createRole(team.prefix() + "other", ADMIN), 900);
    var before = cloud.assume(role, 900);
    try (var _ = emulator.gateway().shortenSessions(role, Duration.ofSeconds(2))) {
      var brief = cloud.assume(role, 900);
      eventually()
          .untilAsserted(
              () -> assertThat(refusal(() -> brief.s3().listBuckets())).isEqualTo("ExpiredToken"));
    }
    before.s3().listBuckets();

    emulator.gateway().expireSessions(role);
    assertThat(refusal(() -> before.s3().listBuckets())).isEqualTo("ExpiredToken");
    assertThat(refusal(() -> before.sts().getCallerIdentity())).isEqualTo("ExpiredToken");
    bystander.s3().listBuckets();
    var after =
        cloud.sts().assumeRole(it -> it.roleArn(role).roleSessionName("after")).credentials();
    assertThat(after.expiration()).isAfter(Instant.now().plusSeconds(3000));
    as(after).s3().listBuckets();
  }

  private Cloud exchange(String role, String token, int seconds) {
    return as(
        cloud
            .sts()
            .assumeRoleWithWebIdentity(
                it ->
                    it.roleArn(role)
                        .roleSessionName("pod")
                        .webIdentityToken(token)
                        .durationSeconds(seconds))
            .credentials());
  }

  private Cloud as(Credentials keys) {
    return cloud.as(keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken());
  }

  private void attach(String policy) {
    cloud.iam().attachRolePolicy(it -> it.roleName(team.prefix() + "web").policyArn(policy));
  }

  private String webRole(Cloud owner, String account) {
    return role(
        owner,
        "web",
        """
        "Principal": {"Federated": "%s"}, "Action": "sts:AssumeRoleWithWebIdentity",
        "Condition": {"StringEquals": {
          "%2$s:sub": "system:serviceaccount:%3$s:app", "%2$s:aud": "%4$s"}}"""
            .formatted(provider(account), issuer(), team.namespace(), AUDIENCE));
  }

  private String role(Cloud owner, String name, String statement) {
    var trust =
        "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", "
            + statement
            + "}]}";
    return owner
        .iam()
        .createRole(it -> it.roleName(team.prefix() + name).assumeRolePolicyDocument(trust))
        .role()
        .arn();
  }

  private String provider(String account) {
    return "arn:aws:iam::" + account + ":oidc-provider/" + issuer();
  }

  private String issuer() {
    return emulator.sandbox.oidcIssuer().substring("https://".length());
  }
}
