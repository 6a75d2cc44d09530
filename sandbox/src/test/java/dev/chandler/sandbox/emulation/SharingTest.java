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

import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.Subscription;

/** The policies of queues, topics and buckets, within an account and across two. */
@NeedsSandbox
class SharingTest {
  private static final String UNAUTHORIZED = "AuthorizationError";

  private final Tenant home;
  private final Tenant partner;

  SharingTest(Team team) {
    home = Tenant.home(team);
    partner = Tenant.partner(team);
  }

  @Test
  void anotherAccountsQueueNeedsBothSides() {
    var queue = home.queue("jobs");
    var sqs = partner.role("app", allow("sqs:*", queue)).sqs();
    Runnable send = () -> sqs.sendMessage(it -> it.queueUrl(home.url(queue)).messageBody("a"));

    assertThat(refusal(send)).isEqualTo("AccessDenied");
    home.setQueue(queue, "Policy", policy(partner.grantRole("app", "sqs:*", queue)));
    send.run();
    assertThat(home.bodies(queue)).containsExactly("a");
    assertThat(refusal(() -> sqs.deleteQueue(it -> it.queueUrl(home.url(queue)))))
        .isEqualTo("AccessDenied");
    partner.permit("app", allow("sqs:ReceiveMessage", queue));
    assertThat(refusal(send)).isEqualTo("AccessDenied");
  }

  @Test
  void aQueuesPolicyHasLimits() {
    var queue = home.queue("jobs");
    Consumer<String> set = statements -> home.setQueue(queue, "Policy", policy(statements));
    var one = grant(home.root(), "sqs:SendMessage", queue);
    var seven = "sqs:A sqs:B sqs:C sqs:D sqs:E sqs:F sqs:G";

    set.accept(String.join(",", Collections.nCopies(20, one)));
    set.accept(grant(home.root(), seven, queue));
    assertThat(
            List.of(
                String.join(",", Collections.nCopies(21, one)),
                grant(home.root(), seven + " sqs:H", queue),
                when(one, "StringEquals", "aws:SourceArn", "a".repeat(8192))))
        .allSatisfy(it -> assertThat(refusal(() -> set.accept(it))).isEqualTo("OverLimit"));
    var absent = grant("{'AWS':'" + home.roleArn("absent") + "'}", "sqs:SendMessage", queue);
    assertThat(refusal(() -> set.accept(absent))).isEqualTo("InvalidAttributeValue");
  }

  @Test
  void aTopicsDefaultPolicyAllowsNoRoleAndADenyWins() {
    var topic = home.topic("news");
    var sns = sns(home.role("app"));
    Runnable publish = () -> sns.publish(it -> it.topicArn(topic).message("a"));

    assertThat(refusal(publish)).isEqualTo(UNAUTHORIZED);
    assertThat(refusal(() -> sns(partner.admin()).getTopicAttributes(it -> it.topicArn(topic))))
        .isEqualTo(UNAUTHORIZED);
    home.permit("app", allow("sns:Publish", topic));
    publish.run();
    home.setTopic(topic, "Policy", policy(deny(home.grantRole("app", "sns:Publish", topic))));
    assertThat(refusal(publish)).isEqualTo(UNAUTHORIZED);
  }

  @Test
  void aTopicsPolicyHasLimits() {
    var topic = home.topic("news");
    var one = grant(home.root(), "sns:Publish", topic);
    var named = one.replaceFirst("\\{", "{'Sid':'a',");

    home.setTopic(topic, "Policy", policy(String.join(",", Collections.nCopies(100, one))));
    assertThat(
            List.of(
                String.join(",", Collections.nCopies(101, one)),
                named + "," + named,
                grant(home.root(), "sns:*", topic),
                grant(home.root(), "sns:Unsubscribe", topic),
                grant(home.root(), "sns:Publish", "*"),
                grant("{'AWS':'" + home.roleArn("absent") + "'}", "sns:Publish", topic),
                when(one, "StringEquals", "aws:SourceArn", "a".repeat(31_000))))
        .allSatisfy(
            it ->
                assertThat(refusal(() -> home.setTopic(topic, "Policy", policy(it))))
                    .isEqualTo("InvalidParameter"));
  }

  @Test
  void aSubscriptionBelongsToWhoeverMadeIt() {
    var topic = home.topic("news");
    var queue = partner.queue("inbox");
    partner.admit(queue, topic);
    var guest = sns(partner.role("app", allow("sns:*", topic)));
    var owner = sns(home.admin());

    assertThat(refusal(() -> subscribe(guest, topic, queue))).isEqualTo(UNAUTHORIZED);
    var only =
        when(grant(partner.root(), "sns:Subscribe", topic), "StringEquals", "sns:Endpoint", queue);
    home.setTopic(topic, "Policy", policy(only));
    assertThat(refusal(() -> subscribe(guest, topic, queue + "2"))).isEqualTo(UNAUTHORIZED);
    var arn = subscribe(guest, topic, queue);
    owner.publish(it -> it.topicArn(topic).message("a"));
    assertThat(partner.take(queue)).hasSize(1);

    assertThat(guest.getSubscriptionAttributes(it -> it.subscriptionArn(arn)).attributes())
        .containsEntry("Owner", partner.account())
        .containsEntry("PendingConfirmation", "false");
    assertThat(refusal(() -> guest.listSubscriptionsByTopic(it -> it.topicArn(topic))))
        .isEqualTo(UNAUTHORIZED);
    assertThat(refusal(() -> owner.getSubscriptionAttributes(it -> it.subscriptionArn(arn))))
        .isEqualTo(UNAUTHORIZED);
    assertThat(owner.listSubscriptionsByTopic(it -> it.topicArn(topic)).subscriptions())
        .map(Subscription::subscriptionArn)
        .containsExactly(arn);
    owner.unsubscribe(it -> it.subscriptionArn(arn));
    assertThat(refusal(() -> guest.getSubscriptionAttributes(it -> it.subscriptionArn(arn))))
        .isEqualTo("NotFound");
    var again = subscribe(guest, topic, queue);
    guest.unsubscribe(it -> it.subscriptionArn(again));
  }

  @Test
  void aQueueOfAnotherAccountGetsNothingUntilItsOwnerSubscribes() {
    var topic = home.topic("news");
    var queue = partner.queue("inbox");
    partner.admit(queue, topic);
    var sns = sns(home.admin());

    assertThat(subscribe(sns, topic, queue)).isEqualTo("pending confirmation");
    sns.publish(it -> it.topicArn(topic).message("a"));
    assertThat(partner.take(queue)).isEmpty();
  }

  @Test
  void aPrefixLimitsListingsDeletionsAndCopies() {
    var bucket = home.bucket("files");
    home.admin().put(bucket, "theirs/a", "a");
    var listing = "s3:ListBucket s3:ListBucketVersions s3:ListBucketMultipartUploads";
    var s3 =
        home.role(
                "app",
                when(allow(listing, arnOf(bucket)), "StringLike", "s3:prefix", "mine/*"),
                allow("s3:*Object", arnOf(bucket) + "/mine/*"))
            .s3();
    Consumer<String> delete =
        key ->
            s3.deleteObjects(
                it ->
                    it.bucket(bucket)
                        .delete(all -> all.objects(ObjectIdentifier.builder().key(key).build())));

    s3.listObjectsV2(it -> it.bucket(bucket).prefix("mine/"));
    s3.listObjectVersions(it -> it.bucket(bucket).prefix("mine/"));
    delete.accept("mine/a");
    assertThat(
            List.<Runnable>of(
                () -> s3.listObjectsV2(it -> it.bucket(bucket)),
                () -> s3.listMultipartUploads(it -> it.bucket(bucket).prefix("mine/")),
                () -> delete.accept("theirs/a"),
                () ->
                    s3.copyObject(
                        it ->
                            it.sourceBucket(bucket)
                                .sourceKey("theirs/a")
                                .destinationBucket(bucket)
                                .destinationKey("mine/a"))))
        .allSatisfy(it -> assertThat(refusal(it)).isEqualTo("AccessDenied"));
  }

  private static String subscribe(SnsClient sns, String topic, String queue) {
    return sns.subscribe(it -> it.topicArn(topic).protocol("sqs").endpoint(queue))
        .subscriptionArn();
  }
}
