package dev.chandler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.SecretOptions;
import dev.chandler.core.Binding;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Outputs;
import dev.chandler.core.Tools;
import dev.chandler.e2e.rig.Cloud;
import dev.chandler.e2e.rig.Team;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.identity.IdentityKind;
import dev.chandler.operator.cluster.Events;
import dev.chandler.operator.cluster.Secrets;
import dev.chandler.operator.secrets.Publisher;
import dev.chandler.sandbox.cloud.Fault;
import dev.chandler.sandbox.cloud.Gateway;
import dev.chandler.sandbox.cloud.GatewayClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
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
    try (var gateway = new Gateway(folder, 0, moto, team.rig().sandbox.keys(), () -> now)) {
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
      var tools = Tools.of(new Aws(StaticCredentialsProvider.create(admin.keys())));
      var kube = team.rig().kube();
      var owner =
          kube.serviceAccounts().inNamespace(team.namespace()).withName("default").require();
      var publisher =
          new Publisher(
              kube, new LedgerKey(LedgerKey.generate()), new Events(kube, () -> now), () -> now);
      publisher.publish(
          new Publisher.Source(
              owner,
              new Binding("Opaque", Map.of(), Map.of(), lease),
              SecretOptions.NONE,
              terms -> new IdentityKind().issue(terms, tools)));
      var first = Json.read(team.secret("default-serviceaccount").get("credentials.json"));

      var expiries = new TreeSet<Instant>();
      advance(Duration.ofHours(24), Duration.ofMinutes(5), publisher, team, expiries);
      assertThat(expiries).as("one session every half hour").hasSize(49);

      advance(Duration.ofMinutes(25), Duration.ofMinutes(5), publisher, team, expiries);
      try (var _ =
          new GatewayClient(gateway.address())
              .inject(Fault.of(Fault.Effect.DENY, "AssumeRole", ""))) {
        advance(Duration.ofMinutes(15), Duration.ofMinutes(1), publisher, team, expiries);
      }
      assertThat(expiries).hasSize(49);
      assertThat(team.events("default"))
          .singleElement()
          .asString()
          .startsWith("Warning RenewalFailed");
      advance(Duration.ofMinutes(1), Duration.ofMinutes(1), publisher, team, expiries);
      assertThat(expiries).hasSize(50);

      var old =
          admin.as(
              first.get("AccessKeyId").asText(),
              first.get("SecretAccessKey").asText(),
              first.get("SessionToken").asText());
      assertThat(Cloud.refusal(() -> old.sts().getCallerIdentity())).isEqualTo("ExpiredToken");
      assertThat(Cloud.refusal(() -> old.s3().listBuckets())).isEqualTo("ExpiredToken");
    }
  }

  private void advance(
      Duration total, Duration step, Publisher publisher, Team team, Set<Instant> expiries) {
    for (long i = 0; i < total.dividedBy(step); i++) {
      now = now.plus(step);
      publisher.renewDue(Runnable::run);
      var expires =
          Instant.parse(
              Secrets.content(team.secretResource("default-serviceaccount").require())
                  .get("expire"));
      assertThat(Duration.between(now, expires)).isGreaterThan(Duration.ofMinutes(17));
      expiries.add(expires);
    }
  }
}
