package dev.chandler.e2e.safety;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.aws.Statement;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.model.CORSRule;
import software.amazon.awssdk.services.s3.model.ServerSideEncryptionRule;
import software.amazon.awssdk.services.s3.model.Tag;

/** What Chandler did not make, it does not destroy or narrow by default. */
class AdoptionTest {
  private static final String LAMBDA = "lambda.amazonaws.com";

  @Test
  void anAdoptedRoleKeepsItsTrustAndPoliciesAndIsRetainedUnlessItsManifestSaysDelete(
      Team team, @TempDir Path base) throws IOException {
    var role = team.prefix() + "legacy";
    var iam = team.rig().cloud().iam();
    iam.createRole(
        it ->
            it.roleName(role)
                .path("/service/")
                .description("by hand")
                .assumeRolePolicyDocument(
                    Statement.document(List.of(Statement.assumedBy("Service", LAMBDA)))));
    for (var name : List.of("own", "access")) {
      iam.putRolePolicy(
          it ->
              it.roleName(role)
                  .policyName(name)
                  .policyDocument(
                      Statement.document(
                          List.of(Statement.allow(List.of("sns:Publish"), List.of("*"))))));
    }
    var spec = "{name: " + role + ", adopt: true%s}";
    team.provision("Bucket", "b", "{}");

    adopt(team, "Identity", spec.formatted(", access: [{bucket: b, level: Read}]"));
    team.provision("Identity", "a", "{name: " + role + "}");
    team.assertNoDrift("Identity", "a");
    team.delete("Identity", "a");

    var kept = iam.getRole(it -> it.roleName(role)).role();
    assertThat(kept.assumeRolePolicyDocument()).contains(LAMBDA);
    assertThat(kept.description()).isEqualTo("by hand");
    assertThat(team.rig().cloud().policyOf(role)).contains("sns:Publish").doesNotContain("s3:");
    var deleting = spec.formatted(", deletionPolicy: Delete");
    team.provision("Identity", "a", deleting);
    Files.writeString(base.resolve("app.yaml"), Team.manifest("Identity", "a", deleting));
    assertThat(team.chandler("", "plan", "-f", "-", "--base", base.toString()).ok())
        .contains("delete inline policy own", "sns:Publish");
    team.delete("Identity", "a");
    assertThat(team.rig().cloud().roles(role)).isEmpty();
  }

  @Test
  void anApprovalDoesNotCoverUndoingWhatWasChangedAfterThePlan(Team team) {
    var name = team.prefix() + "legacy";
    var sqs = team.rig().cloud().sqs();
    var url = sqs.createQueue(it -> it.queueName(name)).queueUrl();
    team.declare("Queue", "a", "{name: " + name + ", adopt: true, retentionSeconds: 345600}");
    assertThat(team.await("Queue", "a", Reason.AwaitingApproval))
        .contains("nothing but Chandler's tags");
    var id = team.status("Queue", "a").plan().id();

    sqs.setQueueAttributes(
        it -> it.queueUrl(url).attributesWithStrings(Map.of("MessageRetentionPeriod", "1209600")));
    team.annotate("Queue", "a", Annotations.APPROVE, id);
    team.reconcile("Queue", "a");

    assertThat(team.await("Queue", "a", Reason.AwaitingApproval))
        .contains("keep less data", "message_retention_seconds is 1209600");
    assertThat(team.rig().writes(name)).containsExactly("CreateQueue", "SetQueueAttributes");
  }

  @Test
  void anAdoptedBucketAndQueueKeepAllThatTheSpecLeavesOut(Team team) {
    var name = team.prefix() + "legacy";
    var cloud = team.rig().cloud();
    var key = cloud.kms().createKey().keyMetadata().arn();
    cloud.s3().createBucket(it -> it.bucket(name));
    cloud
        .s3()
        .putBucketTagging(
            it ->
                it.bucket(name)
                    .tagging(tags -> tags.tagSet(Tag.builder().key("cost").value("old").build())));
    cloud
        .s3()
        .putBucketPolicy(
            it ->
                it.bucket(name)
                    .policy(
                        Statement.document(
                            List.of(
                                new Statement(
                                    "Allow",
                                    Map.of("AWS", "arn:aws:iam::210987654321:root"),
                                    List.of("s3:GetObject"),
                                    List.of("arn:aws:s3:::" + name + "/*"),
                                    null)))));
    cloud
        .s3()
        .putBucketEncryption(
            it ->
                it.bucket(name)
                    .serverSideEncryptionConfiguration(
                        all ->
                            all.rules(
                                ServerSideEncryptionRule.builder()
                                    .applyServerSideEncryptionByDefault(
                                        by -> by.sseAlgorithm("aws:kms").kmsMasterKeyID(key))
                                    .build())));
    cloud
        .s3()
        .putBucketCors(
            it ->
                it.bucket(name)
                    .corsConfiguration(
                        all ->
                            all.corsRules(
                                CORSRule.builder()
                                    .allowedMethods("GET")
                                    .allowedOrigins("https://old.example")
                                    .build())));
    cloud
        .sqs()
        .createQueue(
            it ->
                it.queueName(name)
                    .attributesWithStrings(
                        Map.of(
                            "MessageRetentionPeriod",
                            "1209600",
                            "DelaySeconds",
                            "9",
                            "VisibilityTimeout",
                            "300",
                            "KmsMasterKeyId",
                            key)));
    int before = team.rig().writes(name).size();

    adopt(team, "Bucket", "{name: " + name + ", adopt: true}");
    adopt(team, "Queue", "{name: " + name + ", adopt: true}");

    assertThat(team.rig().writes(name).stream().skip(before)).allMatch(it -> it.contains("Tag"));
    assertThat(cloud.bucketTags(name)).containsEntry("cost", "old");
    team.assertNoDrift("Bucket", "a");
    team.declare("Bucket", "a", "{name: " + name + ", cors: [{origins: ['*'], methods: [GET]}]}");
    assertThat(team.await("Bucket", "a", Reason.AwaitingApproval)).contains("overwrite CORS rules");
  }

  @Test
  void anAdoptedDatabaseKeepsItsSizeAndBackupsAndAWrongPasswordStalls(Team team) {
    var name = team.prefix() + "legacy";
    var rds = team.rig().cloud().rds();
    rds.createDBSubnetGroup(
        it ->
            it.dbSubnetGroupName(name)
                .dbSubnetGroupDescription("by hand")
                .subnetIds(team.rig().network().subnetIds()));
    rds.createDBInstance(
        it ->
            it.dbInstanceIdentifier(name)
                .engine("mysql")
                .engineVersion("8.4")
                .dbInstanceClass("db.r6g.4xlarge")
                .allocatedStorage(500)
                .maxAllocatedStorage(1000)
                .backupRetentionPeriod(30)
                .enableIAMDatabaseAuthentication(true)
                .dbName("legacy")
                .masterUsername("owner")
                .masterUserPassword(Specimen.OLD_PASSWORD)
                .dbSubnetGroupName(name));
    eventually()
        .until(() -> team.rig().cloud().database(name).dbInstanceStatus(), "available"::equals);
    assertThat(
            team.chandler(
                    Team.manifest("Database", "a", "{name: " + name + ", adopt: true}"),
                    "plan",
                    "-f",
                    "-")
                .out())
        .contains("no Secret has this one");
    team.createSecret("old", Map.of("db.password", "not-the-password"));

    team.declare(
        "Database", "a", "{name: " + name + ", adopt: true, secret: {name: old, adopt: true}}");
    team.await("Database", "a", Reason.AwaitingApproval);
    team.annotate("Database", "a", Annotations.APPROVE, team.status("Database", "a").plan().id());

    team.await("Database", "a", Reason.LoginRefused);
    assertThat(team.rig().writes(name))
        .as("its password is not changed")
        .doesNotContain("ModifyDBInstance");
    team.secretResource("old").delete();
    team.createSecret("old", Map.of("db.password", Specimen.OLD_PASSWORD));
    assertThat(team.await("Database", "a", Reason.Proven)).contains("requireTls");
    var kept = team.rig().cloud().database(name);
    assertThat(
            List.of(
                kept.dbInstanceClass(),
                kept.backupRetentionPeriod(),
                kept.maxAllocatedStorage(),
                kept.iamDatabaseAuthenticationEnabled()))
        .containsExactly("db.r6g.4xlarge", 30, 1000, true);
    team.assertNoDrift("Database", "a");
  }

  @Test
  void whatAnotherHasAdoptedOrWasNeverMadeIsNotListedAsRetained(Team team) {
    var name = team.provision("Bucket", "old", "{name: " + team.prefix() + "data}");
    team.provision("Queue", "kept", "{}");
    team.declare("Database", "never", "{snapshot: no-such-snapshot}");
    team.await("Database", "never", Reason.InvalidSpec);
    List.of("Bucket/old", "Queue/kept", "Database/never")
        .forEach(it -> team.delete(it.replaceAll("/.*", ""), it.replaceAll(".*/", "")));
    team.rig().cloud().s3().deleteBucketTagging(it -> it.bucket(name));

    adopt(team, "Bucket", "{name: " + name + ", adopt: true}");

    assertThat(team.chandler("", "status", "--retained").ok())
        .contains("/kept")
        .doesNotContain("/old", "/never");
  }

  private static void adopt(Team team, String kind, String spec) {
    team.declare(kind, "a", spec);
    team.await(kind, "a", Reason.AwaitingApproval);
    team.approve(kind, "a");
  }
}
