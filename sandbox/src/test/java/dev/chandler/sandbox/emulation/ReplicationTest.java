package dev.chandler.sandbox.emulation;

import static dev.chandler.sandbox.client.Cloud.refusal;
import static dev.chandler.sandbox.emulation.Tenant.allow;
import static dev.chandler.sandbox.emulation.Tenant.arnOf;
import static dev.chandler.sandbox.emulation.Tenant.policy;
import static dev.chandler.sandbox.emulation.Tenant.when;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.sandbox.client.Cloud;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.DeleteMarkerReplication;
import software.amazon.awssdk.services.s3.model.ReplicationRule;
import software.amazon.awssdk.services.s3.model.S3Object;

@NeedsSandbox
class ReplicationTest {
  private static final String INVALID = "InvalidRequest";
  private static final List<String> NEEDED =
      List.of(
          "s3:GetReplicationConfiguration",
          "s3:ListBucket",
          "s3:GetObjectVersionForReplication",
          "s3:GetObjectVersionAcl",
          "s3:GetObjectVersionTagging",
          "s3:ReplicateObject");
  private static final String ALL = allow(String.join(" ", NEEDED), "*");

  private final Tenant home;
  private final String source;
  private final String copies;

  ReplicationTest(Team team) {
    home = Tenant.home(team);
    source = versioned(home, "source");
    copies = versioned(home, "copies");
    home.role("copier", ALL);
    trust(arnOf(source));
  }

  @Test
  void theRulesReadBackAndHoldVersioningOn() {
    var s3 = home.admin().s3();
    configure(home.admin(), rule(copies));
    assertThat(s3.getBucketReplication(it -> it.bucket(source)).replicationConfiguration().rules())
        .containsExactly(rule(copies));
    assertThat(refusal(() -> home.version(source, "Suspended"))).isEqualTo("InvalidBucketState");

    s3.deleteBucketReplication(it -> it.bucket(source));
    assertThat(refusal(() -> s3.getBucketReplication(it -> it.bucket(source))))
        .isEqualTo("ReplicationConfigurationNotFoundError");
    home.version(source, "Suspended");
    assertThat(refusal(() -> configure(home.admin(), rule(copies)))).isEqualTo(INVALID);
  }

  @Test
  void aRuleMustBeCompleteAndItsDestinationFit() {
    assertThat(
            List.of(
                rule(copies + "-absent"),
                rule(source),
                rule(home.bucket("plain")),
                rule(copies).copy(it -> it.deleteMarkerReplication((DeleteMarkerReplication) null)),
                withKms(rule(copies), "")))
        .allSatisfy(
            it -> assertThat(refusal(() -> configure(home.admin(), it))).isEqualTo(INVALID));

    lock(source);
    assertThat(refusal(() -> configure(home.admin(), rule(copies)))).isEqualTo(INVALID);
    lock(copies);
    configure(home.admin(), rule(copies));
    upload("without reading locks");
    home.permit("copier", ALL, allow("s3:GetObjectRetention s3:GetObjectLegalHold", "*"));
    upload("allowed");
    assertThat(keys(home, copies)).containsExactly("in/allowed");
  }

  @Test
  void theCallerMustPassTheRole() {
    var put = allow("s3:PutReplicationConfiguration", arnOf(source));
    var pass = allow("iam:PassRole", home.roleArn("copier"));
    var caller =
        home.role(
            "app", put, when(pass, "StringEquals", "iam:PassedToService", "rds.amazonaws.com"));

    assertThat(refusal(() -> configure(caller, rule(copies)))).isEqualTo("AccessDenied");
    home.permit("app", put, when(pass, "StringEquals", "iam:PassedToService", "s3.amazonaws.com"));
    configure(caller, rule(copies));
  }

  @Test
  void anObjectNeedsTheRolesTrustAndEachOfItsPermissions() {
    configure(home.admin(), rule(copies));
    for (var missing : NEEDED) {
      home.permit("copier", ALL.replace("'" + missing + "'", "'s3:Other'"));
      upload("without " + missing);
    }
    home.permit("copier", ALL);
    trust(arnOf("another"));
    upload("untrusted");
    trust(arnOf(source));
    home.admin().put(source, "outside", "a");
    upload("allowed");
    home.bound("copier", allow("s3:Get* s3:List*", "*"));
    upload("out of bounds");

    assertThat(keys(home, copies)).containsExactly("in/allowed");
    assertThat(home.admin().get(copies, "in/allowed")).isEqualTo("allowed");
  }

  @Test
  void aDeleteMarkerNeedsItsOwnPermission() {
    configure(home.admin(), rule(copies));
    upload("a");
    upload("b");
    home.admin().s3().deleteObject(it -> it.bucket(source).key("in/a"));
    home.permit("copier", ALL, allow("s3:ReplicateDelete", "*"));
    home.admin().s3().deleteObject(it -> it.bucket(source).key("in/b"));

    assertThat(keys(home, copies)).containsExactly("in/a");
  }

  @Test
  void anotherAccountsBucketMustAllowTheRole() {
    var partner = Tenant.partner(home.team());
    var theirs = versioned(partner, "theirs");
    configure(home.admin(), rule(theirs));
    upload("refused");
    partner.shareBucket(
        theirs, home.grantRole("copier", "s3:ReplicateObject", arnOf(theirs) + "/*"));
    home.admin()
        .s3()
        .putObject(
            it -> it.bucket(source).key("in/a").tagging("k=v").metadata(Map.of("m", "n")),
            RequestBody.empty());

    assertThat(keys(partner, theirs)).containsExactly("in/a");
    var s3 = partner.admin().s3();
    assertThat(s3.getObjectTagging(it -> it.bucket(theirs).key("in/a")).tagSet()).hasSize(1);
    assertThat(s3.headObject(it -> it.bucket(theirs).key("in/a")).metadata())
        .containsEntry("m", "n");
  }

  @Test
  void anEncryptedObjectNeedsTheRuleToOptInAndBothKeys() {
    var from = home.key();
    var to = home.key();
    var decrypt = allow("kms:Decrypt", from);
    var encrypt = allow("kms:Encrypt", to);
    home.encryptBucket(source, from, true);
    home.permit("copier", ALL, decrypt, encrypt);
    configure(home.admin(), rule(copies));
    upload("not opted in");
    configure(home.admin(), withKms(rule(copies), to));
    upload("allowed");
    home.permit("copier", ALL, decrypt);
    upload("without Encrypt");
    home.permit("copier", ALL, encrypt);
    upload("without Decrypt");

    assertThat(keys(home, copies)).containsExactly("in/allowed");
    assertThat(
            home.admin().s3().headObject(it -> it.bucket(copies).key("in/allowed")).ssekmsKeyId())
        .isEqualTo(to);
  }

  private static String versioned(Tenant owner, String name) {
    var bucket = owner.bucket(name);
    owner.version(bucket, "Enabled");
    return bucket;
  }

  private void lock(String bucket) {
    home.admin()
        .s3()
        .putObjectLockConfiguration(
            it ->
                it.bucket(bucket)
                    .objectLockConfiguration(
                        all ->
                            all.objectLockEnabled("Enabled")
                                .rule(
                                    rule ->
                                        rule.defaultRetention(
                                            by -> by.mode("GOVERNANCE").days(1)))));
  }

  private void trust(String sourceArn) {
    var statement =
        "{'Effect':'Allow','Principal':{'Service':'s3.amazonaws.com'},'Action':'sts:AssumeRole'}";
    var document = policy(when(statement, "ArnEquals", "aws:SourceArn", sourceArn));
    home.admin()
        .iam()
        .updateAssumeRolePolicy(
            it -> it.roleName(home.team().prefix() + "copier").policyDocument(document));
  }

  private static ReplicationRule rule(String destination) {
    return ReplicationRule.builder()
        .id("all")
        .priority(1)
        .status("Enabled")
        .filter(it -> it.prefix("in/"))
        .deleteMarkerReplication(it -> it.status("Enabled"))
        .destination(it -> it.bucket(arnOf(destination)))
        .build();
  }

  private static ReplicationRule withKms(ReplicationRule rule, String key) {
    return rule.toBuilder()
        .sourceSelectionCriteria(it -> it.sseKmsEncryptedObjects(kms -> kms.status("Enabled")))
        .destination(
            rule.destination()
                .copy(it -> it.encryptionConfiguration(to -> to.replicaKmsKeyID(key))))
        .build();
  }

  private void configure(Cloud caller, ReplicationRule rule) {
    caller
        .s3()
        .putBucketReplication(
            it ->
                it.bucket(source)
                    .replicationConfiguration(all -> all.role(home.roleArn("copier")).rules(rule)));
  }

  private void upload(String name) {
    home.admin().put(source, "in/" + name, name);
  }

  private static List<String> keys(Tenant owner, String bucket) {
    return owner.admin().s3().listObjectsV2(it -> it.bucket(bucket)).contents().stream()
        .map(S3Object::key)
        .toList();
  }
}
