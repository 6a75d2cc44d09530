package dev.chandler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import dev.chandler.api.SecretOptions;
import dev.chandler.aws.Aws;
import dev.chandler.aws.identity.RoleSession;
import dev.chandler.core.Binding;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Outputs;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.cluster.KubernetesEvents;
import dev.chandler.operator.credentials.RenewalMargin;
import dev.chandler.operator.credentials.Renewals;
import dev.chandler.operator.secrets.SecretsPublisher;
import dev.chandler.reconciler.cluster.Publisher;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.sandbox.client.Cloud;
import dev.chandler.sandbox.cloud.Fault;
import dev.chandler.sandbox.cloud.Gateway;
import dev.chandler.sandbox.cloud.GatewayClient;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/** The operator's publisher against real STS calls, with one clock for it and for the gateway. */
class RenewalTest {
  private Instant now = Instant.now();

  @Test
  void credentialsAlwaysHaveTimeLeftThroughADayAndAnOutage(Team team, @TempDir Path folder)
      throws IOException {
    var moto =
        URI.create(
            "http://127.0.0.1:"
                + Json.read(team.rig().read("sandbox.json")).at("/ports/MOTO").asInt());
    try (var gateway =
        new Gateway(folder, Rig.TOOLS, 0, moto, team.rig().sandbox.keys(), () -> now)) {
      var admin = new Cloud(gateway.address(), team.rig().cloud().keys());
      var role =
          team.rig().cloud().createRole(team.namespace(), "arn:aws:iam::123456789012:user/admin");
      var lease =
          new Outputs(
              Map.of(
                  "connection",
                  Map.of("region", "us-east-1", "endpoint", gateway.address().toString()),
                  "roleArn",
                  role,
                  "name",
                  "test"));
      var aws = new Aws(StaticCredentialsProvider.create(admin.keys()));
      var kube = team.rig().kube();
      var owner =
          kube.serviceAccounts().inNamespace(team.namespace()).withName("default").require();
      var meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
      var publisher =
          new SecretsPublisher(
              kube,
              new LedgerKey(LedgerKey.generate()),
              new KubernetesEvents(kube, () -> now),
              new Renewals(RenewalMargin.DEFAULT, () -> now, new Random(1), meters),
              () -> now);
      publisher.publish(
          new Publisher.Source(
              owner,
              new Binding("Opaque", Map.of(), Map.of(), lease),
              SecretOptions.NONE,
              terms -> terms.as(RoleSession.class).issue(aws)));
      var first = Json.read(team.secret("default-serviceaccount").get("credentials.json"));

      var expiries = new TreeSet<Instant>();
      assertThat(advance(Duration.ofHours(24), Duration.ofMinutes(2), publisher, team, expiries))
          .as("an SDK's 15 minutes, and the kubelet's two")
          .isGreaterThan(Duration.ofMinutes(17));
      assertThat(expiries).hasSizeBetween(36, 40);

      now = expiries.last().minus(Duration.ofMinutes(24));
      int before = expiries.size();
      try (var _ =
          new GatewayClient(gateway.address())
              .inject(Fault.of(Fault.Effect.SERVER_ERROR, "AssumeRole", ""))) {
        advance(Duration.ofMinutes(6), Duration.ofMinutes(2), publisher, team, expiries);
        var kept = team.secret("default-serviceaccount");
        team.secretResource("default-serviceaccount").delete();
        assertThat(advance(Duration.ofMinutes(8), Duration.ofMinutes(2), publisher, team, expiries))
            .isGreaterThan(Duration.ofMinutes(9));
        assertThat(team.secret("default-serviceaccount"))
            .as("put back with no help from STS")
            .isEqualTo(kept);
        assertThat(meters.scrape())
            .contains(
                "chandler_credentials_failing 1.0",
                "chandler_credentials_least_expiry_seconds 600.0");
      }
      assertThat(expiries).hasSize(before);
      assertThat(team.events("default"))
          .singleElement()
          .asString()
          .startsWith("Warning RenewalFailed");
      advance(Duration.ofSeconds(30), Duration.ofSeconds(30), publisher, team, expiries);
      assertThat(expiries).hasSize(before + 1);
      assertThat(meters.scrape()).contains("chandler_credentials_failing 0.0");

      var old =
          admin.as(
              first.get("AccessKeyId").asText(),
              first.get("SecretAccessKey").asText(),
              first.get("SessionToken").asText());
      assertThat(Cloud.refusal(() -> old.sts().getCallerIdentity())).isEqualTo("ExpiredToken");
      assertThat(Cloud.refusal(() -> old.s3().listBuckets())).isEqualTo("ExpiredToken");
    }
  }

  /** Returns the least time that the Secret had left. */
  private Duration advance(
      Duration total, Duration step, SecretsPublisher publisher, Team team, Set<Instant> expiries) {
    var least = Duration.ofDays(1);
    for (long i = 0; i < total.dividedBy(step); i++) {
      now = now.plus(step);
      publisher.renewals().renewDue(Runnable::run);
      var expires =
          Instant.parse(
              Secrets.content(team.secretResource("default-serviceaccount").require())
                  .get("expire"));
      least = Comparators.min(least, Duration.between(now, expires));
      expiries.add(expires);
    }
    return least;
  }
}
