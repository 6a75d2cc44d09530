package dev.chandler.e2e.safety;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.Status;
import dev.chandler.aws.Statement;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code spec.drift: Report}, with real OpenTofu. */
class ReportedDriftTest {
  @Test
  void aQueueIsBoundAndWatchedWithNoWriteAndARoleStillLosesAccess(Team team) {
    var name = team.prefix() + "legacy";
    var sqs = team.rig().cloud().sqs();
    var url = sqs.createQueue(it -> it.queueName(name)).queueUrl();
    var spec = "{name: " + name + ", adopt: true, visibilityTimeoutSeconds: 30%s}";
    team.declare("Queue", "a", spec.formatted(", drift: Report"));
    team.await("Queue", "a", Reason.AwaitingApproval);
    assertThat(team.secretResource("a-queue").get()).isNull();
    team.approve("Queue", "a");
    assertThat(team.secret("a-queue")).containsEntry("name", name);

    sqs.setQueueAttributes(
        it -> it.queueUrl(url).attributesWithStrings(Map.of("VisibilityTimeout", "60")));
    team.reconcile("Queue", "a");
    var difference = "visibility_timeout_seconds is 60, and the spec has 30";
    assertThat(team.await("Queue", "a", Reason.Drifted)).contains(difference);
    assertThat(team.chandler("", "status").ok()).contains("differs: ", difference);

    var role = team.provision("Identity", "app", "{access: [{queue: a, level: ReadWrite}]}");
    var iam = team.rig().cloud().iam();
    iam.updateRole(it -> it.roleName(role).description("by hand"));
    int before = team.rig().writes(role).size();
    team.declare("Identity", "app", "{drift: Report, access: [{queue: a, level: Read}]}");
    assertThat(team.await("Identity", "app", Reason.Drifted)).contains("by hand");
    assertThat(team.rig().cloud().policyOf(role))
        .contains("sqs:ReceiveMessage")
        .doesNotContain("sqs:SendMessage");
    assertThat(team.rig().writes(role).stream().skip(before)).containsExactly("PutRolePolicy");
    assertThat(team.rig().writes(name)).containsExactly("CreateQueue", "SetQueueAttributes");

    team.declare("Queue", "a", spec.formatted(""));
    assertThat(team.await("Queue", "a", Reason.AwaitingApproval)).contains("adopt");
    team.approve("Queue", "a");
    assertThat(team.rig().writes(name)).contains("TagQueue");
  }

  @Thorough
  @ParameterizedTest
  @EnumSource(names = {"BUCKET", "DATABASE", "CACHE"})
  void whatWasMadeByHandIsBoundAndDeletedWithNoWrite(Specimen specimen, Team team) {
    var name = team.prefix() + "legacy";
    specimen.createByHand(team, name);
    var fields = "name: " + name + ", drift: Report, " + specimen.adopting(team);
    var writes = team.rig().writes(name);

    bind(team, specimen.kind, "{deletionPolicy: Delete, " + fields + "}");
    assertThat(team.status(specimen.kind, "a").differences()).isEmpty();
    team.delete(specimen.kind, "a");

    assertThat(team.rig().writes(name)).isEqualTo(writes);
  }

  @Thorough
  @Test
  void aNotificationThatABoundBucketLacksIsADifferenceOfTheQueue(Team team) {
    var name = team.prefix() + "legacy";
    var cloud = team.rig().cloud();
    cloud.s3().createBucket(it -> it.bucket(name));
    var sending =
        Statement.allow(List.of("sqs:SendMessage"), List.of("*"))
            .to("Service", List.of("s3.amazonaws.com"));
    cloud
        .sqs()
        .createQueue(
            it ->
                it.queueName(name)
                    .attributesWithStrings(Map.of("Policy", Statement.document(List.of(sending)))));
    var spec = "{name: " + name + ", adopt: true, drift: Report%s}";

    bind(team, "Bucket", spec.formatted(""));
    team.declare("Queue", "a", spec.formatted(", subscriptions: [{bucket: a}]"));
    team.await("Queue", "a", Reason.AwaitingApproval);

    assertThat(team.status("Queue", "a").differences())
        .containsExactly("the notification of Bucket a for every key is missing");
  }

  @Thorough
  @Test
  void aModulesOutputsDescribeTheResourceAsItIs(Team team) {
    var name = team.prefix() + "legacy";
    team.rig().cloud().logs().createLogGroup(it -> it.logGroupName(name));

    bind(
        team,
        "Resource",
        "{recipe: log-group, inputs: {days: 7}, name: " + name + ", adopt: true, drift: Report}");

    assertThat(team.secret("a-resource").get("arn")).contains(":log-group:" + name);
    assertThat(team.status("Resource", "a").differences().toString()).contains("retention_in_days");
    assertThat(team.rig().writes(name)).containsExactly("CreateLogGroup");
  }

  @Thorough
  @Test
  void aRoleThatDoesNotTrustChandlerIsWatchedButNotReady(Team team) {
    var role = team.prefix() + "legacy";
    var trust = Statement.document(List.of(Statement.assumedBy("Service", "lambda.amazonaws.com")));
    team.rig().cloud().iam().createRole(it -> it.roleName(role).assumeRolePolicyDocument(trust));
    team.declare(
        "Identity", "a", "{name: " + role + ", adopt: true, drift: Report, delivery: Secret}");
    team.await("Identity", "a", Reason.AwaitingApproval);

    team.annotate("Identity", "a", Annotations.APPROVE, team.status("Identity", "a").plan().id());

    assertThat(team.await("Identity", "a", Reason.Unusable)).contains("assuming");
    assertThat(team.status("Identity", "a").differences().toString())
        .contains("assume_role_policy");
    assertThat(team.secretResource("a-identity").get()).isNull();
    assertThat(team.rig().writes(role)).containsExactly("CreateRole");
  }

  @Thorough
  @Test
  void aBucketLosesAStatementAndKeepsItsOtherDrift(Team team) {
    team.declareAccount("allowedPrincipals: [{principal: '210987654321', namespaces: {}}]");
    var statement = "statements: [{principals: ['210987654321'], actions: [s3:GetObject]}]";
    var spec = "{account: " + team.namespace() + ", tags: {team: %s}, %s}";
    var name = team.provision("Bucket", "a", spec.formatted("shop", statement));
    var s3 = team.rig().cloud().s3();
    s3.putBucketVersioning(
        it -> it.bucket(name).versioningConfiguration(v -> v.status("Suspended")));
    s3.deletePublicAccessBlock(it -> it.bucket(name));
    int before = team.rig().writes(name).size();

    team.declare("Bucket", "a", spec.formatted("other", "drift: Report"));

    team.await("Bucket", "a", Reason.Drifted);
    assertThat(team.status("Bucket", "a").differences().toString())
        .contains("tags.team", "Suspended", "public_access_block")
        .doesNotContain("GetObject");
    assertThat(s3.getBucketPolicy(it -> it.bucket(name)).policy()).doesNotContain("s3:GetObject");
    assertThat(team.rig().writes(name).stream().skip(before)).containsExactly("PutBucketPolicy");
  }

  private static void bind(Team team, String kind, String spec) {
    team.declare(kind, "a", spec);
    team.await(kind, "a", Reason.AwaitingApproval);
    team.annotate(kind, "a", Annotations.APPROVE, team.status(kind, "a").plan().id());
    eventually()
        .untilAsserted(() -> assertThat(team.status(kind, "a")).matches(it -> it.is(Status.READY)));
  }
}
