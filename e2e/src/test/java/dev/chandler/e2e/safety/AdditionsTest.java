package dev.chandler.e2e.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Status;
import dev.chandler.aws.Statement;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.client.Cloud;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.model.CORSRule;
import software.amazon.awssdk.services.s3.model.LifecycleRule;
import software.amazon.awssdk.services.s3.model.Tag;

/**
 * What others add to Chandler's resources: access and expiry are removed, denials and tags stay.
 */
class AdditionsTest {
  private static final String ALLOW_ALL =
      Statement.document(List.of(Statement.allow(List.of("*"), List.of("*"))));
  private static final String DENY_ALL =
      Statement.document(
          List.of(new Statement("Deny", null, List.of("sns:*"), List.of("*"), null)));

  @Test
  void aRoleLosesWhatGrantsAndKeepsWhatOnlyDenies(Team team) {
    var role = team.provision("Identity", "a", "{}");
    var iam = team.rig().cloud().iam();
    Map.of("all", ALLOW_ALL, "quarantine", DENY_ALL)
        .forEach(
            (name, document) -> {
              iam.putRolePolicy(it -> it.roleName(role).policyName(name).policyDocument(document));
              var arn =
                  iam.createPolicy(
                          it -> it.policyName(team.prefix() + name).policyDocument(document))
                      .policy()
                      .arn();
              iam.attachRolePolicy(it -> it.roleName(role).policyArn(arn));
            });

    team.reconcile("Identity", "a");

    assertThat(iam.listRolePolicies(it -> it.roleName(role)).policyNames())
        .containsExactlyInAnyOrder("access", "quarantine");
    assertThat(team.status("Identity", "a").condition(Status.READY).orElseThrow().message())
        .contains("inline policy quarantine");
    assertThat(iam.listAttachedRolePolicies(it -> it.roleName(role)).attachedPolicies())
        .map(it -> it.policyName())
        .containsExactly(team.prefix() + "quarantine");
    assertThat(team.events("a"))
        .anyMatch(
            it ->
                it.contains("Drifted")
                    && it.contains("inline policy all")
                    && it.contains("\"Allow\""));
  }

  @Test
  void aQueueAndABucketLoseWhatTheSpecLacksAndKeepDenialsAndTags(Team team) {
    team.declare("Queue", "q", "{}");
    var bucket = team.provision("Bucket", "b", "{}");
    team.awaitReady("Queue", "q");
    var url = team.secret("q-queue").get("url");
    var cloud = team.rig().cloud();
    var s3 = cloud.s3();
    var open = new Statement("Allow", "*", List.of("sqs:*"), List.of("*"), null);
    var denial =
        new Statement(
            "Deny",
            Map.of("AWS", "arn:aws:iam::210987654321:root"),
            List.of("s3:GetObject"),
            List.of("arn:aws:s3:::" + bucket + "/*"),
            null);
    cloud
        .sqs()
        .setQueueAttributes(
            it ->
                it.queueUrl(url)
                    .attributesWithStrings(Map.of("Policy", Statement.document(List.of(open)))));
    cloud.sqs().tagQueue(it -> it.queueUrl(url).tags(Map.of("org-backup", "daily")));
    s3.putBucketPolicy(it -> it.bucket(bucket).policy(Statement.document(List.of(denial))));
    s3.putBucketCors(
        it ->
            it.bucket(bucket)
                .corsConfiguration(
                    all ->
                        all.corsRules(
                            CORSRule.builder().allowedMethods("GET").allowedOrigins("*").build())));
    s3.putBucketLifecycleConfiguration(
        it ->
            it.bucket(bucket)
                .lifecycleConfiguration(
                    all ->
                        all.rules(
                            LifecycleRule.builder()
                                .id("wipe")
                                .status("Enabled")
                                .filter(f -> f.prefix(""))
                                .expiration(e -> e.days(1))
                                .build())));
    var tags = new HashMap<>(cloud.bucketTags(bucket));
    tags.put("org-backup", "daily");
    s3.putBucketTagging(
        it ->
            it.bucket(bucket)
                .tagging(
                    all ->
                        all.tagSet(
                            tags.entrySet().stream()
                                .map(
                                    tag ->
                                        Tag.builder()
                                            .key(tag.getKey())
                                            .value(tag.getValue())
                                            .build())
                                .toList())));

    team.reconcile("Queue", "q");
    team.reconcile("Bucket", "b");

    assertThat(
            cloud
                .sqs()
                .getQueueAttributes(it -> it.queueUrl(url).attributeNamesWithStrings("All"))
                .attributesAsStrings()
                .getOrDefault("Policy", ""))
        .isEmpty();
    assertThat(Cloud.refusal(() -> s3.getBucketCors(it -> it.bucket(bucket))))
        .isEqualTo("NoSuchCORSConfiguration");
    assertThat(Cloud.refusal(() -> s3.getBucketLifecycleConfiguration(it -> it.bucket(bucket))))
        .isEqualTo("NoSuchLifecycleConfiguration");
    assertThat(s3.getBucketPolicy(it -> it.bucket(bucket)).policy())
        .contains("210987654321", "SecureTransport");
    assertThat(team.await("Bucket", "b", Reason.Proven)).contains("a Deny in the policy");
    assertThat(team.events("b"))
        .anyMatch(it -> it.contains("Drifted") && it.contains("\"ID\":\"wipe\""));
    for (var own : List.of("{tags: {a: b}}", "{}")) {
      team.provision("Bucket", "b", own);
      team.provision("Queue", "q", own);
    }
    assertThat(cloud.bucketTags(bucket))
        .containsEntry("org-backup", "daily")
        .doesNotContainKey("a");
    assertThat(cloud.sqs().listQueueTags(it -> it.queueUrl(url)).tags())
        .containsEntry("org-backup", "daily")
        .doesNotContainKey("a");
  }

  @Test
  void aModulesResourceKeepsOthersTags(Team team) {
    var name = team.provision("Resource", "r", Specimen.RESOURCE.spec(team, ""));
    var cloud = team.rig().cloud();
    cloud
        .logs()
        .tagResource(
            it ->
                it.resourceArn("arn:aws:logs:us-east-1:123456789012:log-group:" + name)
                    .tags(Map.of("org-backup", "daily")));

    team.assertNoDrift("Resource", "r");
    team.provision("Resource", "r", Specimen.RESOURCE.spec(team, "tags: {a: b}"));
    team.assertNoDrift("Resource", "r");

    assertThat(Specimen.RESOURCE.tags(cloud, name)).containsKeys("org-backup", "a");
  }

  @Test
  void theSecondWriterOfAPolicyStallsAndNamesTheFirst(Team team) {
    team.declare(
        "Recipe",
        team.namespace(),
        Json.write(
            Map.of(
                "namespaces",
                Map.of(),
                "inputs",
                List.of("bucket"),
                "holdsData",
                List.of(),
                "module",
                Map.of(
                    "files",
                    Map.of(
                        "main.tf",
                        """
        variable "bucket" { type = string }
        resource "aws_s3_bucket_policy" "p" {
          bucket = var.bucket
          policy = jsonencode({Version = "2012-10-17", Statement = [{Effect = "Allow", Principal = {Service = "cloudfront.amazonaws.com"}, Action = "s3:GetObject", Resource = "arn:aws:s3:::${var.bucket}/*"}]})
        }
        """)))));
    var spec =
        "{recipe: "
            + team.namespace()
            + ", deletionPolicy: Delete, inputs: {bucket: "
            + team.prefix()
            + "%s}}";

    team.declare("Resource", "cdn", spec.formatted("assets"));
    assertThat(team.await("Resource", "cdn", Reason.WaitingForCloud))
        .contains(team.prefix() + "assets", "there is none", "tried again until");
    var bucket = team.provision("Bucket", "assets", "{name: " + team.prefix() + "assets}");
    assertThat(team.await("Resource", "cdn", Reason.NameTaken))
        .contains("Bucket " + team.namespace() + "/assets");
    assertThat(team.rig().cloud().s3().getBucketPolicy(it -> it.bucket(bucket)).policy())
        .doesNotContain("cloudfront");

    team.rig().cloud().s3().createBucket(it -> it.bucket(team.prefix() + "unowned"));
    team.provision("Resource", "first", spec.formatted("unowned"));
    team.declare("Resource", "second", spec.formatted("unowned"));
    assertThat(team.await("Resource", "second", Reason.NameTaken))
        .contains("Resource " + team.namespace() + "/first");
    team.delete("Resource", "first");
    team.reconcile("Resource", "second");
    team.awaitReady("Resource", "second");
  }
}
