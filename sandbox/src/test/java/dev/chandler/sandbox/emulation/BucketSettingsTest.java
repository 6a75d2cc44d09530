package dev.chandler.sandbox.emulation;

import static dev.chandler.sandbox.client.Cloud.refusal;
import static dev.chandler.sandbox.emulation.Tenant.allow;
import static dev.chandler.sandbox.emulation.Tenant.arnOf;
import static dev.chandler.sandbox.emulation.Tenant.grantService;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.LifecycleRule;
import software.amazon.awssdk.services.s3.model.LifecycleRuleFilter;
import software.amazon.awssdk.services.s3.model.NoncurrentVersionTransition;
import software.amazon.awssdk.services.s3.model.ObjectLockConfiguration;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.Tag;

/** Access logs, Object Lock and lifecycle rules. */
@NeedsSandbox
class BucketSettingsTest {
  private final Tenant home;
  private final S3Client s3;
  private final String bucket;

  BucketSettingsTest(Team team) {
    home = Tenant.home(team);
    s3 = home.admin().s3();
    bucket = home.bucket("files");
  }

  @Test
  void logsGoToABucketOfTheSameAccountAndRegion() {
    var far = bucket + "-far";
    s3.createBucket(
        it -> it.bucket(far).createBucketConfiguration(to -> to.locationConstraint("eu-west-1")));
    var theirs = Tenant.partner(home.team()).bucket("theirs");

    assertThat(refusal(() -> logTo(far))).isEqualTo("CrossLocationLoggingProhibitted");
    assertThat(refusal(() -> logTo(theirs))).isEqualTo("InvalidTargetBucketForLogging");
    assertThat(refusal(() -> logTo(bucket + "-absent"))).isEqualTo("InvalidTargetBucketForLogging");
    assertThat(s3.getBucketLogging(it -> it.bucket(bucket)).loggingEnabled()).isNull();
    logTo(bucket);
    assertThat(s3.getBucketLogging(it -> it.bucket(bucket)).loggingEnabled().targetPrefix())
        .isEqualTo("logs/");
    s3.putBucketLogging(it -> it.bucket(bucket).bucketLoggingStatus(_ -> {}));
    assertThat(s3.getBucketLogging(it -> it.bucket(bucket)).loggingEnabled()).isNull();
  }

  @Test
  void aLogIsWrittenOnlyWhereItIsAllowedAndPlain() {
    var logs = home.bucket("logs");
    logTo(logs);
    home.admin().put(bucket, "no-policy", "a");
    home.shareBucket(
        logs, grantService("logging.s3", "s3:PutObject", arnOf(logs) + "/logs/*", arnOf(bucket)));
    home.admin().put(bucket, "allowed", "a");
    home.encryptBucket(logs, home.key(), true);
    home.admin().put(bucket, "under-kms", "a");
    s3.deleteBucketEncryption(it -> it.bucket(logs));
    home.version(logs, "Enabled");
    lock(logs, retaining("GOVERNANCE", 1));
    home.admin().put(bucket, "under-retention", "a");

    assertThat(s3.listObjectsV2(it -> it.bucket(logs)).contents())
        .map(S3Object::key)
        .map(it -> home.admin().get(logs, it))
        .singleElement()
        .asString()
        .contains("REST.PUT.OBJECT allowed");
  }

  @Test
  void aBucketInUseCanBeLockedAndThenKeepsNewVersions() {
    home.version(bucket, "Enabled");
    var old = upload("old");
    lock(bucket, retaining("COMPLIANCE", 1));
    var whole = upload("whole");
    var upload = s3.createMultipartUpload(it -> it.bucket(bucket).key("parts")).uploadId();
    var tag =
        s3.uploadPart(
                it -> it.bucket(bucket).key("parts").uploadId(upload).partNumber(1),
                RequestBody.fromString("a"))
            .eTag();
    var part = CompletedPart.builder().partNumber(1).eTag(tag).build();
    var parts =
        s3.completeMultipartUpload(
                it ->
                    it.bucket(bucket)
                        .key("parts")
                        .uploadId(upload)
                        .multipartUpload(all -> all.parts(part)))
            .versionId();

    s3.copyObject(
        it ->
            it.sourceBucket(bucket)
                .sourceKey("old")
                .destinationBucket(bucket)
                .destinationKey("copy"));
    delete(s3, "old", old, false);
    assertThat(refusal(() -> delete(s3, "whole", whole, true))).isEqualTo("AccessDenied");
    assertThat(refusal(() -> delete(s3, "parts", parts, true))).isEqualTo("AccessDenied");
    assertThat(refusal(() -> lock(bucket, ObjectLockConfiguration.builder().build())))
        .isEqualTo("MalformedXML");
    assertThat(refusal(() -> lock(bucket, retaining("COMPLIANCE", 0))))
        .isEqualTo("InvalidArgument");
    assertThat(refusal(() -> home.version(bucket, "Suspended"))).isEqualTo("InvalidBucketState");
  }

  @Test
  void governanceGivesWayOnlyToWhoeverMayBypassIt() {
    home.version(bucket, "Enabled");
    lock(bucket, retaining("GOVERNANCE", 1));
    var version = upload("a");
    var app = home.role("app", allow("s3:Delete*", "*")).s3();

    assertThat(refusal(() -> delete(s3, "a", version, false))).isEqualTo("AccessDenied");
    assertThat(refusal(() -> delete(app, "a", version, true))).isEqualTo("AccessDenied");
    delete(s3, "a", version, true);
  }

  @Test
  void aLifecycleRulesActionsMustFitItsFilter() {
    var tag = Tag.builder().key("a").value("b").build();
    var tagged = rule(it -> it.tag(tag));
    var sized = rule(it -> it.and(all -> all.objectSizeGreaterThan(1L).objectSizeLessThan(9L)));
    var moving =
        NoncurrentVersionTransition.builder()
            .storageClass("STANDARD_IA")
            .noncurrentDays(30)
            .build();
    for (var rule : List.of(tagged, sized.copy(it -> it.noncurrentVersionTransitions(moving)))) {
      expire(rule);
      assertThat(s3.getBucketLifecycleConfiguration(it -> it.bucket(bucket)).rules())
          .containsExactly(rule);
    }

    assertThat(
            Stream.of(
                    rule(it -> it.prefix("a").tag(tag)),
                    rule(it -> it.and(all -> all.tags(tag))),
                    rule(it -> it.and(all -> all.objectSizeGreaterThan(9L).objectSizeLessThan(9L))),
                    tagged.copy(
                        it ->
                            it.abortIncompleteMultipartUpload(
                                after -> after.daysAfterInitiation(1))),
                    sized.copy(it -> it.expiration(of -> of.expiredObjectDeleteMarker(true))),
                    tagged.copy(
                        it ->
                            it.noncurrentVersionTransitions(
                                moving.copy(to -> to.noncurrentDays(29)))),
                    tagged.copy(
                        it ->
                            it.noncurrentVersionTransitions(moving)
                                .noncurrentVersionExpiration(after -> after.noncurrentDays(30))))
                .map(it -> refusal(() -> expire(it))))
        .containsExactly(
            "MalformedXML",
            "MalformedXML",
            "InvalidRequest",
            "InvalidRequest",
            "InvalidRequest",
            "InvalidArgument",
            "InvalidArgument");
  }

  private void logTo(String target) {
    s3.putBucketLogging(
        it ->
            it.bucket(bucket)
                .bucketLoggingStatus(
                    all ->
                        all.loggingEnabled(to -> to.targetBucket(target).targetPrefix("logs/"))));
  }

  private static ObjectLockConfiguration retaining(String mode, int days) {
    return ObjectLockConfiguration.builder()
        .objectLockEnabled("Enabled")
        .rule(it -> it.defaultRetention(by -> by.mode(mode).days(days)))
        .build();
  }

  private void lock(String name, ObjectLockConfiguration configuration) {
    s3.putObjectLockConfiguration(it -> it.bucket(name).objectLockConfiguration(configuration));
  }

  private String upload(String key) {
    return s3.putObject(it -> it.bucket(bucket).key(key), RequestBody.fromString("a")).versionId();
  }

  private void delete(S3Client client, String key, String version, boolean bypass) {
    client.deleteObject(
        it -> it.bucket(bucket).key(key).versionId(version).bypassGovernanceRetention(bypass));
  }

  private static LifecycleRule rule(Consumer<LifecycleRuleFilter.Builder> filter) {
    return LifecycleRule.builder()
        .id("a")
        .status("Enabled")
        .filter(filter)
        .expiration(it -> it.days(90))
        .build();
  }

  private void expire(LifecycleRule rule) {
    s3.putBucketLifecycleConfiguration(
        it -> it.bucket(bucket).lifecycleConfiguration(all -> all.rules(rule)));
  }
}
