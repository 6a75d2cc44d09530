package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.sandbox.client.Cloud;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BucketTest {
  @Test
  void isPrivateEncryptedVersionedAndTlsOnlyByDefault(Team team) {
    team.apply("{apiVersion: chandler.dev/v1, kind: Bucket, metadata: {name: uploads}}");
    var name = team.awaitReady("Bucket", "uploads").name();
    var s3 = team.rig().cloud().s3();

    var block = s3.getPublicAccessBlock(it -> it.bucket(name)).publicAccessBlockConfiguration();
    assertThat(
            List.of(
                block.blockPublicAcls(),
                block.blockPublicPolicy(),
                block.ignorePublicAcls(),
                block.restrictPublicBuckets()))
        .containsOnly(true);
    assertThat(s3.getBucketEncryption(it -> it.bucket(name)).toString())
        .contains("SSEAlgorithm=AES256");
    assertThat(s3.getBucketVersioning(it -> it.bucket(name)).statusAsString()).isEqualTo("Enabled");
    assertThat(
            Cloud.refusal(
                () ->
                    s3.listObjectsV2(
                        it ->
                            it.bucket(name)
                                .overrideConfiguration(
                                    o -> o.putHeader("X-Forwarded-Proto", "http")))))
        .isEqualTo("AccessDenied");
    assertThat(team.rig().cloud().bucketTags(name))
        .containsOnlyKeys("chandler.dev/owner", "chandler.dev/cluster")
        .contains(
            Map.entry(
                "chandler.dev/owner",
                "sandbox/123456789012/" + team.namespace() + "/Bucket/uploads"));
  }

  @Test
  void publishesItsSecretsStatusAndEvents(Team team) {
    var name = team.provision("Bucket", "uploads", "{}");

    assertThat(team.secret("uploads-bucket"))
        .containsOnlyKeys(
            "bucket", "aws_region", "endpoint", "type", "provider", "host", "port", "uri")
        .containsEntry("bucket", name);
    assertThat(team.secretResource("uploads-bucket").get().getType())
        .isEqualTo("servicebinding.io/s3");
    assertThat(team.secret("uploads-bucket-env"))
        .containsEntry("BUCKET", name)
        .containsEntry("AWS_REGION", "us-east-1");
    assertThat(team.status("Bucket", "uploads").binding().name()).isEqualTo("uploads-bucket");
    assertThat(team.status("Bucket", "uploads").conditions())
        .map(it -> it.type() + "=" + it.status())
        .containsExactly("Ready=True", "Reconciling=False", "Stalled=False", "Available=True");
    eventually()
        .untilAsserted(
            () ->
                assertThat(team.events("uploads"))
                    .anyMatch(it -> it.startsWith("Normal Applying"))
                    .anyMatch(it -> it.startsWith("Normal Proven")));
    assertThat(team.rig().kubectl("get", "chandler", "-n", team.namespace()).ok())
        .containsPattern("NAME +READY +AVAILABLE +REASON +CLOUD NAME +AGE")
        .contains(name);
  }

  @Test
  void takesEveryFieldAndThenFindsNoDrift(Team team) {
    var key = "arn:aws:kms:eu-west-1:123456789012:key/abc";
    var fields =
        """
        name: %s.chosen, region: eu-west-1, versioning: false, kmsKeyArn: '%s',
        lifecycle: [{prefix: '${file("/etc/hostname")}/%%{if}é', expireAfterDays: 90, transitions: [{afterDays: 30, storageClass: STANDARD_IA}]},
                    {expireOldVersionsAfterDays: 7, abortUploadsAfterDays: 1}],
        cors: [{origins: ['https://*.example.com'], methods: [GET, PUT], headers: ['*'], maxAgeSeconds: 60}]
        """
            .formatted(team.namespace(), key);
    var name = team.provision("Bucket", "full", "{" + fields + "}");
    var s3 = team.rig().cloud().s3();

    assertThat(name).isEqualTo(team.namespace() + ".chosen");
    assertThat(s3.getBucketLocation(it -> it.bucket(name)).locationConstraintAsString())
        .isEqualTo("eu-west-1");
    assertThat(s3.getBucketVersioning(it -> it.bucket(name)).statusAsString())
        .isEqualTo("Suspended");
    assertThat(
            s3.getBucketEncryption(it -> it.bucket(name))
                .serverSideEncryptionConfiguration()
                .rules()
                .getFirst()
                .applyServerSideEncryptionByDefault()
                .kmsMasterKeyID())
        .isEqualTo(key);
    assertThat(s3.getBucketCors(it -> it.bucket(name)).corsRules().getFirst().allowedOrigins())
        .containsExactly("https://*.example.com");
    var rules = s3.getBucketLifecycleConfiguration(it -> it.bucket(name)).rules();
    assertThat(rules.getFirst().filter().prefix())
        .as("text stays text")
        .isEqualTo("${file(\"/etc/hostname\")}/%{if}é");
    assertThat(rules.getLast().noncurrentVersionExpiration().noncurrentDays()).isEqualTo(7);

    int before = team.rig().writes(name).size();
    team.provision("Bucket", "full", "{tags: {team: shop}, " + fields + "}");
    assertThat(team.rig().writes(name).stream().skip(before)).containsExactly("TagResource");
  }

  @Test
  void nameRegionAndAccountAreFixed(Team team) {
    var name = team.provision("Bucket", "a", "{}");

    for (var edit : List.of("{name: other-name}", "{region: eu-west-1}", "{account: other}")) {
      assertThatThrownBy(() -> team.declare("Bucket", "a", edit))
          .hasMessageContaining("is fixed once set");
    }
    team.provision("Bucket", "a", "{name: " + name + ", region: us-east-1}");
    assertThatThrownBy(() -> team.declare("Bucket", "a", "{}"))
        .hasMessageContaining("is fixed once set");
  }

  @Test
  void neverTouchesABucketThatIsNotItsOwn(Team team) {
    var name = team.prefix() + "taken";
    team.rig().cloud().s3().createBucket(it -> it.bucket(name));
    team.declare("Bucket", "a", "{name: " + name + "}");
    var others = team.provision("Bucket", "b", "{}");
    team.declare("Bucket", "c", "{name: " + others + "}");

    assertThat(team.await("Bucket", "a", Reason.NameTaken)).contains(name);
    assertThat(team.await("Bucket", "c", Reason.NameTaken)).contains(others);
    assertThat(team.rig().writes(name)).containsExactly("CreateBucket");
  }

  @Test
  void aLostOrAlteredSecretComesBackWithNoCloudWrite(Team team) {
    var name = team.provision("Bucket", "a", "{}");
    var content = team.secret("a-bucket");
    var writes = team.rig().writes(name);

    team.secretResource("a-bucket").delete();
    assertThat(team.secret("a-bucket")).isEqualTo(content);
    team.secretResource("a-bucket").edit(it -> it.edit().removeFromData("uri").build());
    eventually().until(() -> team.secret("a-bucket"), content::equals);
    assertThat(team.rig().writes(name)).isEqualTo(writes);
  }

  @Test
  void neverOverwritesSomeoneElsesSecret(Team team) {
    team.createSecret("a-bucket", Map.of("mine", "keep"));
    team.declare("Bucket", "a", "{}");

    team.await("Bucket", "a", Reason.SecretConflict);
    assertThat(team.secret("a-bucket")).isEqualTo(Map.of("mine", "keep"));
    assertThat(team.status("Bucket", "a").is(Status.AVAILABLE)).isFalse();

    team.secretResource("a-bucket").delete();
    team.awaitReady("Bucket", "a");
  }

  @Test
  void itsStateIsEncryptedAndOwnedByNothing(Team team) {
    var name = team.provision("Bucket", "a", "{}");
    var ledger = team.ledger("Bucket", "a");

    assertThat(ledger.getMetadata().getOwnerReferences()).isEmpty();
    assertThat(Secrets.content(ledger).get("ledger"))
        .hasSizeGreaterThan(500)
        .doesNotContain(name, "aws_s3_bucket");
  }
}
