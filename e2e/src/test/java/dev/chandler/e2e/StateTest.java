package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.aws.Aws;
import dev.chandler.aws.Connection;
import dev.chandler.aws.state.StateBucket;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Installation;
import dev.chandler.core.NameRegistry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.RemoteLocation;
import dev.chandler.core.StepContext;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.SecondCluster;
import dev.chandler.e2e.rig.Team;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.ledger.ClusterLedgers;
import dev.chandler.operator.ledger.InstallationSecrets;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Two real clusters of one installation, blue and green, that share a cloud. */
class StateTest {

  @Test
  void stateMovesToS3SurvivesItsClusterAndHasOneOwnerAtATime(Team blue) throws IOException {
    var cloud = blue.rig().cloud();
    var stateBucket = "state-" + blue.namespace();
    var account = "account: " + blue.namespace();
    var app =
        Team.manifest("Bucket", "a", "{" + account + "}")
            + Team.manifest(
                "Identity", "app", "{" + account + ", access: [{bucket: a, level: Read}]}");
    blue.declareAccount("");
    blue.chandler(app, "apply", "-f", "-").ok();
    blue.provision("Bucket", "kept", "{" + account + "}");
    blue.delete("Bucket", "kept");
    var bucket = blue.status("Bucket", "a").name();
    var writes = blue.rig().writes(blue.prefix());

    assertThat(
            blue.rig()
                .chandler(
                    "state", "move", blue.namespace(), "--bucket", stateBucket, "--timeout", "5s")
                .out())
        .contains("NoSuchBucket");
    cloud.s3().createBucket(it -> it.bucket(stateBucket));
    blue.rig().chandler("state", "move", blue.namespace(), "--bucket", stateBucket).ok();
    var prefix = "sandbox/123456789012/" + blue.namespace();
    assertThat(cloud.s3().listObjectsV2(it -> it.bucket(stateBucket)).contents())
        .map(S3Object::key)
        .containsExactlyInAnyOrder(
            "sandbox/owner",
            prefix + "/Bucket/a",
            prefix + "/Bucket/kept",
            prefix + "/Identity/app");
    assertThat(blue.ledger("Bucket", "a").getData()).containsOnlyKeys("home");

    try (var other = new Rig()) {
      var green = rebuild(blue, other, stateBucket);
      assertThat(green.chandler(app, "apply", "-f", "-").ok()).contains("standby");
      assertThat(green.secret("a-bucket")).isEqualTo(blue.secret("a-bucket"));
      assertThat(green.secret("app-identity").get("role-arn"))
          .isEqualTo(blue.secret("app-identity").get("role-arn"));
      green.declare("Bucket", "a", "{" + account + ", versioning: false}");
      green.await("Bucket", "a", Reason.Standby);
      green.delete("Identity", "app");
      assertThat(blue.rig().writes(blue.prefix())).isEqualTo(writes);

      other.chandler("takeover").ok();
      green.await("Bucket", "a", Reason.AwaitingApproval);
      green.approve("Bucket", "a");

      eventually()
          .until(
              () -> cloud.s3().getBucketVersioning(it -> it.bucket(bucket)).statusAsString(),
              "Suspended"::equals);
      assertThat(green.chandler("", "status", "--retained").ok())
          .contains("/kept", "s3://" + stateBucket);
      blue.declare("Bucket", "a", "{" + account + ", tags: {from: blue}}");
      blue.await("Bucket", "a", Reason.Standby);
      blue.delete("Identity", "app");
      green.provision("Identity", "app", "{" + account + ", access: [{bucket: a, level: Read}]}");
      assertThat(blue.rig().writes(blue.prefix()).stream().skip(writes.size()))
          .containsExactly("PutBucketVersioning");

      green.delete("Identity", "app");
      assertThat(cloud.roles(blue.prefix())).isEmpty();
      assertThat(
              cloud
                  .s3()
                  .listObjectsV2(it -> it.bucket(stateBucket).prefix(prefix + "/Identity"))
                  .contents())
          .isEmpty();
    }
  }

  private static Team rebuild(Team blue, Rig other, String stateBucket) throws IOException {
    var green = SecondCluster.restore(blue, other, List.of());
    green.declare(
        "Account",
        blue.namespace(),
        "{region: us-east-1, endpoint: '%s', namespaces: {}, state: {bucket: %s}}"
            .formatted(blue.rig().gateway().address(), stateBucket));
    return green;
  }

  @Test
  void aStaleWriterCannotOverwriteALedgerInEitherStore(Team team) {
    var cloud = team.rig().cloud();
    cloud.s3().createBucket(it -> it.bucket(team.prefix() + "state"));
    var aws = new Aws(StaticCredentialsProvider.create(cloud.keys()));
    var key = InstallationSecrets.read(team.rig().kube()).key();
    var ledgers = ClusterLedgers.of(team.rig().kube(), new Installation("fence", "blue", key), aws);
    var home =
        new RemoteLocation(
            Outputs.of(
                new StateBucket(
                    new Connection("us-east-1", null, cloud.endpoint().toString()),
                    team.prefix() + "state",
                    null)));

    for (var place : List.of(Optional.<RemoteLocation>empty(), Optional.of(home))) {
      var address =
          ledgers.address(
              new ObjectKey("Test", team.namespace(), "in-s3-" + place.isPresent()), "1");
      Supplier<StepContext> open =
          () ->
              new StepContext(
                  "a",
                  ledgers.open(address, place),
                  NameRegistry.NONE,
                  new Backoff(InstantSource.system()),
                  new ReconcileOptions(false, "", Adoption.NOT_ASKED));
      for (var value : List.of("first", "second")) {
        var stale = open.get();
        open.get().store("v", value);
        assertThatThrownBy(() -> stale.store("v", "stale"))
            .hasMessageContaining("Someone else has written");
        assertThat(open.get().stored("v")).contains(value);
      }
      if (place.isPresent()) {
        var deposed = open.get();
        ClusterLedgers.of(team.rig().kube(), new Installation("fence", "green", key), aws)
            .takeOver(home);
        assertThatThrownBy(() -> deposed.store("v", "late")).hasMessageContaining("taken over");
      }
    }
  }
}
