package dev.chandler.e2e.links;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.chandler.api.Annotations;
import dev.chandler.aws.Statement;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.model.FilterRule;
import software.amazon.awssdk.services.s3.model.LambdaFunctionConfiguration;

class SubscriptionTest {

  @Test
  void queuesShareABucketsEventsWithOtherToolsAndAnOverlapStopsOnlyItsQueue(Team team) {
    var app = new Linked(team);
    var admin = team.rig().cloud();
    var bucket = team.provision("Bucket", "uploads", "{}");
    var theirs =
        LambdaFunctionConfiguration.builder()
            .id("thumbnails")
            .lambdaFunctionArn("arn:aws:lambda:us-east-1:123456789012:function:thumbnails")
            .eventsWithStrings("s3:ObjectCreated:Put")
            .filter(
                it ->
                    it.key(
                        key ->
                            key.filterRules(
                                FilterRule.builder().name("prefix").value("photos/").build())))
            .build();
    admin
        .s3()
        .putBucketNotificationConfiguration(
            it ->
                it.bucket(bucket)
                    .skipDestinationValidation(true)
                    .notificationConfiguration(all -> all.lambdaFunctionConfigurations(theirs)));
    var spec =
        "{deletionPolicy: Delete, forceDestroy: true, subscriptions: [{bucket: uploads, prefix: '%s'}]}";
    team.declare("Queue", "a", spec.formatted("day=1 a/"));
    team.provision("Queue", "b", spec.formatted("b/"));
    team.awaitReady("Queue", "a");

    team.declare("Queue", "b", spec.formatted("day=1 a/x/"));
    assertThat(team.await("Queue", "b", Reason.LinkRefused))
        .contains("spec.subscriptions[0]: overlaps", "Queue " + team.namespace() + "/a");
    admin
        .s3()
        .putBucketNotificationConfiguration(
            it ->
                it.bucket(bucket)
                    .skipDestinationValidation(true)
                    .notificationConfiguration(all -> all.lambdaFunctionConfigurations(theirs)));
    team.reconcile("Bucket", "uploads");
    team.awaitReady("Queue", "a");
    var planned =
        team.chandler(Team.manifest("Queue", "d", spec.formatted("b/x/")), "plan", "-f", "-");
    assertThat(planned.exitCode()).isEqualTo(1);
    assertThat(planned.out()).contains("spec.subscriptions[0]: overlaps");
    team.declare("Queue", "b", spec.formatted("photos/big/"));
    eventually()
        .until(() -> team.await("Queue", "b", Reason.LinkRefused), it -> it.contains("thumbnails"));
    team.awaitReady("Bucket", "uploads");
    admin.put(bucket, "day=1 a/1", "");
    admin.put(bucket, "b/2", "");
    assertThat(app.takeKeys("a")).containsExactly("day%3D1+a/1");
    assertThat(app.takeKeys("b"))
        .as("a refused edit keeps the earlier events")
        .containsExactly("b/2");

    // S3 refuses a document with a queue that it cannot reach, whoever is changing it.
    admin.sqs().deleteQueue(it -> it.queueUrl(team.secret("a-queue").get("url")));
    team.provision("Queue", "c", spec.formatted("c/"));
    admin.put(bucket, "c/3", "");
    assertThat(app.takeKeys("c")).containsExactly("c/3");

    List.of("a", "b", "c").forEach(it -> team.delete("Queue", it));
    var left =
        eventually()
            .until(
                () -> admin.s3().getBucketNotificationConfiguration(it -> it.bucket(bucket)),
                it -> it.queueConfigurations().isEmpty());
    assertThat(left.lambdaFunctionConfigurations())
        .map(it -> it.id())
        .containsExactly("thumbnails");
  }

  @Test
  void aBucketThatIsReplacedOrLosesItsLedgerKeepsItsEvents(Team team) {
    var app = new Linked(team);
    team.declare("Queue", "a", "{subscriptions: [{bucket: uploads, prefix: a/}]}");
    team.declare(
        "Queue",
        "b",
        "{subscriptions: [{bucket: uploads, prefix: b/}, {bucket: uploads, prefix: old/}]}");
    var bucket = team.provision("Bucket", "uploads", "{}");
    List.of("a", "b").forEach(it -> team.awaitReady("Queue", it));

    team.declare("Bucket", "uploads", "{overrides: {object_lock_enabled: true}}");
    team.await("Bucket", "uploads", Reason.AwaitingApproval);
    team.approve("Bucket", "uploads");
    team.rig().cloud().put(bucket, "a/1", "");
    assertThat(app.takeKeys("a")).containsExactly("a/1");

    // With its Ledger, the Bucket loses all that it knew of the retained Queue.
    var url = team.secret("b-queue").get("url");
    team.provision("Queue", "b", "{subscriptions: [{bucket: uploads, prefix: b/}]}");
    team.delete("Queue", "b");
    eventually()
        .until(() -> team.status("Bucket", "uploads").usedBy().getLast().endsWith("(retained)"));
    team.awaitReady("Bucket", "uploads");
    assertThat(
            team.rig()
                .cloud()
                .s3()
                .getBucketNotificationConfiguration(it -> it.bucket(bucket))
                .queueConfigurations())
        .as("an entry that was removed has not come back")
        .hasSize(2);
    team.rig().kube().resource(team.ledger("Bucket", "uploads")).delete();
    team.reconcile("Bucket", "uploads");
    team.awaitReady("Bucket", "uploads");
    team.rig().cloud().put(bucket, "b/2", "");
    assertThat(
            team.rig()
                .cloud()
                .sqs()
                .receiveMessage(it -> it.queueUrl(url).maxNumberOfMessages(10))
                .messages())
        .anyMatch(it -> it.body().contains("b/2"));
  }

  @Test
  void anAdoptedBucketKeepsItsPolicyThroughLinksThatComeAndGoDuringABadEdit(Team team) {
    var admin = team.rig().cloud();
    var name = team.prefix() + "old";
    var theirs =
        Statement.allow(List.of("s3:GetObject"), List.of("arn:aws:s3:::" + name + "/*"))
            .to("AWS", List.of("arn:aws:iam::210987654321:root"));
    admin.s3().createBucket(it -> it.bucket(name));
    admin.s3().putBucketPolicy(it -> it.bucket(name).policy(Statement.document(List.of(theirs))));
    team.declare("Bucket", "logs", "{name: " + name + ", adopt: true}");
    team.await("Bucket", "logs", Reason.AwaitingApproval);
    team.approve("Bucket", "logs");
    team.declare("Bucket", "logs", "{name: " + name + ", adopt: true, lifecycle: [{}]}");
    team.await("Bucket", "logs", Reason.InvalidSpec);

    team.provision("Bucket", "data", "{accessLogs: {bucket: logs}}");
    team.provision("Bucket", "data", "{}");

    assertThat(
            eventually()
                .until(
                    () -> new Linked(team).bucketPolicy("logs"), it -> !it.contains("logging.s3")))
        .contains("210987654321");
  }

  @Test
  void aFifoQueueFollowsEditsAndATopicThatIsMadeAgain(Team team) {
    var app = new Linked(team);
    var sns = team.rig().cloud().sns();
    team.declare("Topic", "orders", "{fifo: true, contentBasedDeduplication: true}");
    var spec = "{fifo: true, deletionPolicy: Delete, subscriptions: [{topic: %s, raw: true, %s}]}";
    team.provision(
        "Queue",
        "q",
        spec.formatted("orders", "filterOn: Body, filter: {order: {sum: [{numeric: ['>', 10]}]}}"));
    var arn = team.secret("orders-topic").get("arn");
    Consumer<Integer> publish =
        sum ->
            sns.publish(
                it ->
                    it.topicArn(arn)
                        .messageGroupId("g")
                        .message("{\"order\":{\"sum\":" + sum + "}}"));
    List.of(30, 5, 20).forEach(publish);
    assertThat(app.take("q"))
        .map(it -> Json.read(it).at("/order/sum").asInt())
        .containsExactly(30, 20);

    team.declare("Queue", "q", spec.formatted("ordrs", ""));
    assertThat(team.await("Queue", "q", Reason.WaitingForDependency))
        .contains("Topic ordrs, which does not exist");
    publish.accept(40);
    assertThat(app.take("q")).as("a misspelled name ends no link").hasSize(1);

    team.provision("Queue", "q", spec.formatted("orders", ""));
    sns.deleteTopic(it -> it.topicArn(arn));
    team.reconcile("Topic", "orders");
    team.await("Topic", "orders", Reason.Vanished);
    team.approve("Topic", "orders");
    eventually()
        .until(
            () -> sns.listSubscriptionsByTopic(it -> it.topicArn(arn)).subscriptions().size() == 1);
    team.awaitReady("Queue", "q");
    publish.accept(1);

    team.object("Queue", "q").delete();
    team.await("Queue", "q", Reason.NotEmpty);
    publish.accept(2);
    assertThat(app.take("q")).as("a refused deletion ends no link").hasSize(2);
    team.annotate("Queue", "q", Annotations.RECONCILE, "now");
    eventually().until(() -> team.object("Queue", "q").get() == null);
    assertThat(sns.listSubscriptionsByTopic(it -> it.topicArn(arn)).subscriptions()).isEmpty();
  }

  @Test
  void aKeyThatChandlerCannotChangeMustAlreadyAllowTheDeliveries(Team team) {
    var app = new Linked(team);
    var admin = team.rig().cloud();
    var key = admin.kms().createKey().keyMetadata().arn();
    team.declare("Topic", "orders", "{}");
    var spec = "{%s subscriptions: [{topic: orders, raw: true}]}";
    team.provision("Queue", "q", spec.formatted(""));

    team.declare("Queue", "q", spec.formatted("kmsKeyArn: '" + key + "',"));
    var said = team.await("Queue", "q", Reason.LinkRefused);
    app.publish(admin, "orders", "paid", "order 1");
    assertThat(app.take("q")).as("it has not moved to a key that would lose messages").hasSize(1);

    var asked = said.substring(said.indexOf('{'), said.lastIndexOf('}') + 1);
    var policy =
        Json.read(admin.kms().getKeyPolicy(it -> it.keyId(key).policyName("default")).policy());
    ((ArrayNode) policy.get("Statement")).add(Json.read(asked));
    admin.kms().putKeyPolicy(it -> it.keyId(key).policyName("default").policy(policy.toString()));
    team.reconcile("Queue", "q");
    team.awaitReady("Queue", "q");
    app.publish(admin, "orders", "paid", "order 2");
    assertThat(app.take("q")).containsExactly("order 2");
  }

  @Test
  void anAdoptedQueueKeepsItsPolicyAndIsNotReadyUnderAwsOwnKey(Team team) {
    var app = new Linked(team);
    var admin = team.rig().cloud();
    var name = team.prefix() + "old";
    var theirs =
        Statement.allow(
                List.of("sqs:SendMessage"), List.of("arn:aws:sqs:us-east-1:123456789012:" + name))
            .to("Service", List.of("events.amazonaws.com"));
    var url =
        admin
            .sqs()
            .createQueue(
                it ->
                    it.queueName(name)
                        .attributesWithStrings(
                            Map.of(
                                "KmsMasterKeyId",
                                "alias/aws/sqs",
                                "Policy",
                                Statement.document(List.of(theirs)))))
            .queueUrl();
    team.declare("Topic", "orders", "{}");
    var spec = "{name: " + name + ", adopt: true, subscriptions: [%s]}";
    team.declare("Queue", "q", spec.formatted(""));
    team.await("Queue", "q", Reason.AwaitingApproval);
    team.approve("Queue", "q");

    team.declare("Queue", "q", spec.formatted("{topic: orders, raw: true}"));
    assertThat(team.await("Queue", "q", Reason.LinkRefused))
        .contains("a key that AWS manages", "spec.kmsKey");
    admin
        .sqs()
        .setQueueAttributes(
            it -> it.queueUrl(url).attributesWithStrings(Map.of("KmsMasterKeyId", "")));
    team.reconcile("Queue", "q");
    team.awaitReady("Queue", "q");
    app.publish(admin, "orders", "paid", "order 1");
    assertThat(app.take("q")).containsExactly("order 1");
    assertThat(app.queuePolicy("q")).contains("events.amazonaws.com");

    team.provision("Queue", "q", spec.formatted(""));
    assertThat(app.queuePolicy("q"))
        .contains("events.amazonaws.com")
        .doesNotContain("sns.amazonaws.com");
  }
}
