package dev.chandler.sandbox.emulation;

import static dev.chandler.sandbox.client.Cloud.refusal;
import static dev.chandler.sandbox.emulation.Tenant.allow;
import static dev.chandler.sandbox.emulation.Tenant.arnOf;
import static dev.chandler.sandbox.emulation.Tenant.deny;
import static dev.chandler.sandbox.emulation.Tenant.grant;
import static dev.chandler.sandbox.emulation.Tenant.policy;
import static dev.chandler.sandbox.emulation.Tenant.sns;
import static dev.chandler.sandbox.emulation.Tenant.when;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.sandbox.client.Cloud;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;

/** A key's policy, for calls to KMS and for the services that use the key. */
@NeedsSandbox
class KeyPolicyTest {
  private static final String USE = "kms:GenerateDataKey kms:Decrypt";
  private static final String MALFORMED = "MalformedPolicyDocumentException";

  private final Tenant home;
  private final Tenant partner;
  private final String key;

  KeyPolicyTest(Team team) {
    home = Tenant.home(team);
    partner = Tenant.partner(team);
    key = home.key();
  }

  @Test
  void aPolicyMustBeValidAndLeaveItsAuthorInControl() {
    var kms = home.admin().kms();
    var locking = policy(grant(home.root(), "kms:Get*", "*"));
    var absent = grant("{'AWS':'" + home.roleArn("absent") + "'}", "kms:Decrypt", "*");

    assertThat(refusal(() -> kms.createKey(it -> it.policy(locking)))).isEqualTo(MALFORMED);
    assertThat(refusal(() -> kms.putKeyPolicy(it -> it.keyId(key).policy(locking))))
        .isEqualTo(MALFORMED);
    assertThat(refusal(() -> home.shareKey(key, absent))).isEqualTo(MALFORMED);
    assertThat(refusal(() -> home.shareKey(key, allow("kms:Decrypt", "*")))).isEqualTo(MALFORMED);
    assertThat(refusal(() -> home.shareKey(key, grant(home.root(), USE, "a".repeat(33_000)))))
        .isEqualTo("LimitExceededException");
    var creator = home.role("creator", allow("kms:CreateKey", "*")).kms();
    var usual = policy(grant(home.root(), "kms:*", "*"));
    assertThat(refusal(() -> creator.createKey(it -> it.policy(usual)))).isEqualTo(MALFORMED);
    creator.createKey();

    kms.putKeyPolicy(it -> it.keyId(key).policy(locking).bypassPolicyLockoutSafetyCheck(true));
    assertThat(kms.getKeyPolicy(it -> it.keyId(key)).policy()).contains("kms:Get*");
    assertThat(refusal(() -> kms.disableKey(it -> it.keyId(key))))
        .as("even an administrator")
        .isEqualTo("AccessDeniedException");
  }

  @Test
  void aRoleThatThePolicyNamesNeedsOnlyItsBoundary() {
    var role = home.role("app");
    assertThat(refusal(() -> encrypt(role))).isEqualTo("AccessDeniedException");
    home.shareKey(key, grant("{'AWS':'" + home.roleArn("app") + "'}", "kms:Encrypt", "*"));
    encrypt(role);

    home.bound("app", allow("s3:*", "*"));
    assertThat(refusal(() -> encrypt(role))).isEqualTo("AccessDeniedException");
  }

  @Test
  void anotherAccountNeedsBothSidesAndNeverManagesTheKey() {
    var role = partner.role("app", allow("kms:*", key));
    assertThat(refusal(() -> encrypt(role))).isEqualTo("AccessDeniedException");
    home.shareKey(key, partner.grantRole("app", "kms:*", "*"));
    var blob = encrypt(role);
    assertThat(home.admin().kms().decrypt(it -> it.ciphertextBlob(blob)).keyId()).isEqualTo(key);
    assertThat(refusal(() -> role.kms().disableKey(it -> it.keyId(key))))
        .isEqualTo("AccessDeniedException");
    assertThat(refusal(() -> encrypt(partner.admin()))).isEqualTo("AccessDeniedException");

    home.shareKey(
        key, grant(partner.root(), "kms:*", "*"), deny(partner.grantRole("app", "kms:*", "*")));
    assertThat(refusal(() -> encrypt(role))).isEqualTo("AccessDeniedException");
    encrypt(partner.admin());
  }

  @Test
  void aQueuesKeyIsUsedForWhoeverSendsOrReceives() {
    var queue = home.queue("jobs");
    home.setQueue(queue, "Policy", policy(grant(partner.root(), "sqs:*", queue)));
    var sqs = partner.role("app", allow("sqs:* " + USE, "*")).sqs();
    Runnable send = () -> sqs.sendMessage(it -> it.queueUrl(home.url(queue)).messageBody("a"));
    Runnable receive = () -> sqs.receiveMessage(it -> it.queueUrl(home.url(queue)));
    send.run();

    home.setQueue(queue, "KmsMasterKeyId", "alias/aws/sqs");
    assertThat(refusal(send)).isEqualTo("KMS.AccessDeniedException");
    home.role("app", allow("sqs:*", queue))
        .sqs()
        .sendMessage(it -> it.queueUrl(home.url(queue)).messageBody("a"));

    home.setQueue(queue, "KmsMasterKeyId", key);
    assertThat(refusal(receive)).isEqualTo("KMS.AccessDeniedException");
    home.shareKey(key, partner.grantRole("app", "kms:Decrypt", "*"));
    receive.run();
    assertThat(refusal(send)).isEqualTo("KMS.AccessDeniedException");
    home.shareKey(key, partner.grantRole("app", USE, "*"));
    send.run();
    home.admin().kms().disableKey(it -> it.keyId(key));
    assertThat(refusal(send)).isEqualTo("KMS.DisabledException");
  }

  @Test
  void aTopicsKeyIsUsedForWhoeverPublishes() {
    var topic = home.topic("news");
    home.setTopic(topic, "Policy", policy(grant(partner.root(), "sns:Publish", topic)));
    var role = home.role("app", allow("sns:Publish", topic));
    Consumer<Cloud> publish = who -> sns(who).publish(it -> it.topicArn(topic).message("a"));

    home.setTopic(topic, "KmsMasterKeyId", "alias/aws/sns");
    publish.accept(role);
    assertThat(refusal(() -> publish.accept(partner.admin()))).isEqualTo("KMSAccessDenied");

    home.setTopic(topic, "KmsMasterKeyId", key);
    assertThat(refusal(() -> publish.accept(role))).isEqualTo("KMSAccessDenied");
    home.permit(
        "app",
        allow("sns:Publish", topic),
        when(allow(USE, key), "StringEquals", "kms:EncryptionContext:aws:sns:topicArn", topic));
    publish.accept(role);
    home.admin().kms().disableKey(it -> it.keyId(key));
    assertThat(refusal(() -> publish.accept(role))).isEqualTo("KMSDisabled");
  }

  @Test
  void anObjectsKeyIsUsedWithItsBucketAsContextOnlyUnderABucketKey() {
    var bucket = home.bucket("files");
    var use =
        when(allow(USE, key), "StringEquals", "kms:EncryptionContext:aws:s3:arn", arnOf(bucket));
    var role = home.role("app", allow("s3:*", "*"), use);

    home.encryptBucket(bucket, key, false);
    assertThat(refusal(() -> role.put(bucket, "a", "a"))).isEqualTo("AccessDenied");
    home.admin().put(bucket, "old", "a");
    home.encryptBucket(bucket, key, true);
    role.put(bucket, "a", "a");
    assertThat(role.get(bucket, "a")).isEqualTo("a");
    assertThat(refusal(() -> role.get(bucket, "old"))).isEqualTo("AccessDenied");
    assertThat(
            refusal(
                () ->
                    role.s3()
                        .copyObject(
                            it ->
                                it.sourceBucket(bucket)
                                    .sourceKey("old")
                                    .destinationBucket(bucket)
                                    .destinationKey("new"))))
        .isEqualTo("AccessDenied");
    role.s3().headObject(it -> it.bucket(bucket).key("old"));

    home.admin().kms().disableKey(it -> it.keyId(key));
    assertThat(refusal(() -> role.get(bucket, "a"))).isEqualTo("KMS.DisabledException");
    assertThat(refusal(() -> role.put(bucket, "a", "a"))).isEqualTo("KMS.DisabledException");
  }

  @Test
  void s3sOwnKeyServesOnlyItsAccount() {
    var bucket = home.bucket("files");
    home.encryptBucket(bucket, "", true);
    home.shareBucket(bucket, grant(partner.root(), "s3:*", arnOf(bucket) + "/*"));
    var role = home.role("app", allow("s3:*", "*"));

    role.put(bucket, "a", "a");
    assertThat(role.get(bucket, "a")).isEqualTo("a");
    assertThat(refusal(() -> partner.admin().get(bucket, "a"))).isEqualTo("AccessDenied");
    assertThat(refusal(() -> partner.admin().put(bucket, "a", "a"))).isEqualTo("AccessDenied");
  }

  private SdkBytes encrypt(Cloud who) {
    return who.kms()
        .encrypt(it -> it.keyId(key).plaintext(SdkBytes.fromUtf8String("a")))
        .ciphertextBlob();
  }
}
