package dev.chandler.e2e.links;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.client.Cloud;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SharingTest {
  private static final String DENIED = "AccessDenied";

  @Test
  void aNamespaceGetsNoMoreThanIsSharedAndLosesItAtOnce(Team shop, Team billing) {
    var owner = new Linked(shop);
    var user = new Linked(billing);
    var from = shop.namespace() + "/";
    shop.declare("Topic", "orders", "{" + owner.sharedWith("") + "}");
    var bucket =
        shop.provision("Bucket", "reports", "{" + owner.sharedWith("prefix: exports/") + "}");
    var access = "{access: [{bucket: " + from + "reports, prefix: exports/, level: %s}]}";
    billing.declare("Identity", "app", access.formatted("ReadWrite"));
    var subscribed =
        "{subscriptions: [{topic: %1$sorders, raw: true}, {bucket: %1$sreports, prefix: %2$s}]}";
    billing.declare("Queue", "work", subscribed.formatted(from, "exports/"));
    assertThat(billing.await("Queue", "work", Reason.NotShared)).contains("sharedWith");

    user.befriend(shop, true);
    eventually()
        .untilAsserted(
            () ->
                assertThat(billing.await("Identity", "app", Reason.NotShared))
                    .contains("spec.access[0]", "is shared for Read under the prefix exports/"));
    assertThat(shop.rig().cloud().policyOf(billing.status("Identity", "app").name()))
        .doesNotContain("PutObject");
    billing.provision("Identity", "app", access.formatted("Read"));
    billing.awaitReady("Queue", "work");
    var admin = shop.rig().cloud();
    var app = billing.cloudAs("app");
    admin.put(bucket, "exports/may.csv", "sums");
    admin.put(bucket, "salaries.csv", "secret");
    assertThat(app.get(bucket, "exports/may.csv")).isEqualTo("sums");
    assertThat(Cloud.refusal(() -> app.get(bucket, "salaries.csv"))).isEqualTo(DENIED);
    assertThat(Cloud.refusal(() -> app.s3().listObjectsV2(it -> it.bucket(bucket))))
        .isEqualTo(DENIED);
    assertThat(user.takeKeys("work")).containsExactly("exports/may.csv");
    owner.publish(admin, "orders", "paid", "order 1");
    assertThat(user.take("work")).containsExactly("order 1");
    assertThat(shop.status("Bucket", "reports").usedBy())
        .containsExactly(
            "Identity " + billing.namespace() + "/app", "Queue " + billing.namespace() + "/work");

    billing.declare("Queue", "work", subscribed.formatted(from, "export/"));
    assertThat(billing.await("Queue", "work", Reason.NotShared)).contains("spec.subscriptions[1]");
    admin.put(bucket, "exports/june.csv", "sums");
    assertThat(user.takeKeys("work"))
        .as("a misspelled prefix ends no link")
        .containsExactly("exports/june.csv");

    // Neither a suspended user nor a suspended owner delays the withdrawal.
    billing
        .object("Queue", "work")
        .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"suspend\": true}}");
    shop.object("Bucket", "reports")
        .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"suspend\": true}}");
    billing.await("Queue", "work", Reason.Suspended);
    shop.await("Bucket", "reports", Reason.Suspended);
    user.befriend(shop, false);
    billing.await("Identity", "app", Reason.NotShared);
    var topic = shop.secret("orders-topic").get("arn");
    eventually()
        .until(
            () ->
                admin
                        .sns()
                        .listSubscriptionsByTopic(it -> it.topicArn(topic))
                        .subscriptions()
                        .isEmpty()
                    && admin
                        .s3()
                        .getBucketNotificationConfiguration(it -> it.bucket(bucket))
                        .queueConfigurations()
                        .isEmpty());
    assertThat(user.queuePolicy("work")).doesNotContain(topic, bucket);
    assertThat(Cloud.refusal(() -> app.get(bucket, "exports/may.csv"))).isEqualTo(DENIED);
    eventually().until(() -> shop.status("Bucket", "reports").usedBy().isEmpty());
  }

  @Test
  void bothEndsOfANewLinkArePlannedTogether(Team shop, Team billing) {
    new Linked(billing).befriend(shop, true);
    var files =
        """
        ---
        {apiVersion: chandler.dev/v1, kind: Topic, metadata: {name: orders, namespace: %1$s}, spec: {%%s}}
        ---
        {apiVersion: chandler.dev/v1, kind: Queue, metadata: {name: work, namespace: %2$s}, spec: {subscriptions: [{topic: %1$s/orders}]}}
        """
            .formatted(shop.namespace(), billing.namespace());
    Function<String, Outcome> plan =
        fields ->
            shop.rig()
                .run(
                    files.formatted(fields),
                    List.of(shop.rig().cli().toString(), "plan", "-f", "-"));

    assertThat(plan.apply(new Linked(shop).sharedWith("")).out())
        .contains(
            "create aws_sns_topic_subscription",
            "create aws_sqs_queue_policy",
            "create aws_sns_topic.this")
        .contains("0 with errors");
    assertThat(plan.apply("").out())
        .contains("orders is not shared with namespace " + billing.namespace());
  }

  @Test
  void betweenTwoAccountsBothSidesAndTheKeyAllowIt(Team shop, Team billing) {
    var owner = new Linked(shop);
    var user = new Linked(billing);
    var from = shop.namespace() + "/";
    var account = user.moveTo("333333333333");
    user.befriend(shop, true);
    owner.declareKey("");
    var shared = "{" + Linked.KEYED + ", " + owner.sharedWith("level: ReadWrite") + "}";
    List.of("Bucket", "Queue", "Topic").forEach(it -> shop.declare(it, "it", shared));
    billing.declare(
        "Queue",
        "work",
        "{%s, subscriptions: [{topic: %2$sit, raw: true}, {bucket: %2$sit}]}"
            .formatted(account, from));
    var role =
        billing.provision(
            "Identity",
            "app",
            "{%s, access: [{bucket: %2$sit, level: ReadWrite}, {queue: %2$sit, level: ReadWrite}, {topic: %2$sit, level: Write}, {queue: work, level: Read}]}"
                .formatted(account, from));

    var app = billing.cloudAs("app");
    var bucket = shop.status("Bucket", "it").name();
    app.put(bucket, "a.txt", "rope");
    assertThat(app.get(bucket, "a.txt")).isEqualTo("rope");
    assertThat(user.take(app, "work")).map(Linked::keyIn).containsExactly("a.txt");
    owner.publish(app, "it", "paid", "order 1");
    assertThat(user.take(app, "work")).containsExactly("order 1");
    app.sqs().sendMessage(it -> it.queueUrl(shop.secret("it-queue").get("url")).messageBody("tar"));
    assertThat(owner.take(app, "it")).containsExactly("tar");
    List.of("Bucket", "Queue", "Topic").forEach(it -> shop.assertNoDrift(it, "it"));

    shop.declare("Topic", "it", "{" + owner.sharedWith("level: ReadWrite") + "}");
    assertThat(shop.await("Topic", "it", Reason.LinkRefused))
        .contains("Identity " + billing.namespace() + "/app");
    owner.publish(app, "it", "paid", "still");
    assertThat(user.take("work")).as("the topic has kept its key").containsExactly("still");
    shop.provision("Topic", "it", shared);

    user.befriend(shop, false);
    billing.await("Queue", "work", Reason.NotShared);
    eventually()
        .until(
            () ->
                !owner.bucketPolicy("it").contains(role) && !owner.keyPolicy("key").contains(role));
    eventually().until(() -> !owner.queuePolicy("it").contains(role));
    owner.publish(shop.rig().cloud(), "it", "paid", "order 2");
    assertThat(user.take("work")).isEmpty();
    List.of("Bucket", "Queue", "Topic").forEach(it -> shop.awaitReady(it, "it"));
  }

  @Test
  void aUserThatIsRetainedOrStuckInDeletionKeepsItsLinksUntilTheOwnerWithdraws(
      Team shop, Team billing) {
    var owner = new Linked(shop);
    var user = new Linked(billing);
    var from = shop.namespace() + "/";
    user.befriend(shop, true);
    shop.declare("Topic", "orders", "{" + owner.sharedWith("") + "}");
    var bucket = shop.provision("Bucket", "reports", "{" + owner.sharedWith("") + "}");
    billing.declare(
        "Queue",
        "work",
        "{subscriptions: [{topic: %1$sorders}, {bucket: %1$sreports}]}".formatted(from));
    billing.provision(
        "Identity",
        "app",
        "{deletionPolicy: Retain, access: [{bucket: " + from + "reports, level: Read}]}");
    billing.provision(
        "Queue", "full", "{deletionPolicy: Delete, subscriptions: [{topic: " + from + "orders}]}");
    billing.awaitReady("Queue", "work");
    var app = billing.cloudAs("app");
    var admin = shop.rig().cloud();
    var topic = shop.secret("orders-topic").get("arn");
    Supplier<Integer> links =
        () ->
            admin.sns().listSubscriptionsByTopic(it -> it.topicArn(topic)).subscriptions().size()
                + admin
                    .s3()
                    .getBucketNotificationConfiguration(it -> it.bucket(bucket))
                    .queueConfigurations()
                    .size();
    admin.put(bucket, "a", "sums");

    owner.publish(admin, "orders", "paid", "order 1");
    billing.object("Queue", "full").delete();
    billing.await("Queue", "full", Reason.NotEmpty);
    billing.delete("Queue", "work");
    billing.delete("Identity", "app");
    eventually()
        .until(
            () -> shop.status("Bucket", "reports").usedBy(),
            it -> it.size() == 2 && it.stream().allMatch(each -> each.endsWith("(retained)")));
    assertThat(links.get()).isEqualTo(3);
    assertThat(app.get(bucket, "a")).isEqualTo("sums");

    user.befriend(shop, false);
    eventually().until(links::get, it -> it == 0);
    assertThat(Cloud.refusal(() -> app.get(bucket, "a"))).isEqualTo(DENIED);

    user.befriend(shop, true);
    eventually().until(() -> !owner.bucketPolicy("reports").contains(billing.prefix()));
  }
}
