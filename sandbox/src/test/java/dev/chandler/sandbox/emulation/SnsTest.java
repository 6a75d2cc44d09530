package dev.chandler.sandbox.emulation;

import static dev.chandler.sandbox.client.Cloud.refusal;
import static dev.chandler.sandbox.emulation.Tenant.grantService;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.chandler.sandbox.wire.Request;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.resourcegroupstaggingapi.ResourceGroupsTaggingApiClient;
import software.amazon.awssdk.services.resourcegroupstaggingapi.model.ResourceTagMapping;
import software.amazon.awssdk.services.resourcegroupstaggingapi.model.TagFilter;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.MessageAttributeValue;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;
import software.amazon.awssdk.services.sns.model.Tag;

@NeedsSandbox
class SnsTest {
  private static final String INVALID = "InvalidParameter";
  private static final Map<String, String> RAW = Map.of("RawMessageDelivery", "true");

  private final Tenant home;
  private final SnsClient sns;
  private final String topic;
  private final String queue;

  SnsTest(Team team) {
    home = Tenant.home(team);
    sns = Tenant.sns(home.admin());
    topic = home.topic("news");
    queue = home.queue("inbox");
    home.admit(queue, topic);
  }

  @Test
  void aTopicIsCreatedAgainOnlyAsItIs() {
    var name = home.team().prefix() + "tagged";
    var tag = Tag.builder().key("owner").value(name).build();
    var arn = sns.createTopic(it -> it.name(name).tags(tag)).topicArn();

    assertThat(sns.createTopic(it -> it.name(name).tags(tag)).topicArn()).isEqualTo(arn);
    assertThat(tagged(name)).containsExactly(arn);
    assertThat(
            List.<Runnable>of(
                () -> sns.createTopic(it -> it.name(name).tags(tag.copy(to -> to.value("b")))),
                () -> sns.createTopic(it -> it.name(name).attributes(Map.of("DisplayName", "b"))),
                () -> sns.createTopic(it -> it.name("a.fifo")),
                () -> sns.createTopic(it -> it.name("a").attributes(Map.of("FifoTopic", "true"))),
                () -> home.setTopic(arn, "ContentBasedDeduplication", "true")))
        .allSatisfy(it -> assertThat(refusal(it)).isEqualTo(INVALID));
    sns.deleteTopic(it -> it.topicArn(arn));
    assertThat(tagged(name)).isEmpty();
    assertThat(refusal(() -> sns.getTopicAttributes(it -> it.topicArn(arn)))).isEqualTo("NotFound");
  }

  @Test
  void aSubscriptionOutlivesItsQueueButNotItsTopic() {
    var arn = subscribe(topic, queue, RAW);
    assertThat(subscribe(topic, queue, RAW)).isEqualTo(arn);
    assertThat(refusal(() -> subscribe(topic, queue, Map.of("RawMessageDelivery", "false"))))
        .isEqualTo(INVALID);
    assertThat(refusal(() -> subscribe(topic, queue + ".fifo", RAW))).isEqualTo(INVALID);

    home.admin().sqs().deleteQueue(it -> it.queueUrl(home.url(queue)));
    publish("lost");
    sns.getSubscriptionAttributes(it -> it.subscriptionArn(arn));
    sns.deleteTopic(it -> it.topicArn(topic));
    assertThat(refusal(() -> sns.getSubscriptionAttributes(it -> it.subscriptionArn(arn))))
        .isEqualTo("NotFound");
  }

  @Test
  void subscriptionsAreListedByTheHundred() {
    for (int i = 0; i < 101; i++) {
      subscribe(topic, queue + i, Map.of());
    }
    assertThat(sns.listSubscriptionsByTopicPaginator(it -> it.topicArn(topic)))
        .map(it -> it.subscriptions().size())
        .containsExactly(100, 1);
  }

  @Test
  void aMessageComesInAnEnvelopeUnlessItIsRaw() {
    var arn = subscribe(topic, queue, Map.of());
    var attributes = Map.of("kind", attribute("String", "order"));
    var id =
        sns.publish(
                it -> it.topicArn(topic).subject("s").message("a").messageAttributes(attributes))
            .messageId();

    var envelope = Request.objectIn(home.bodies(queue).getFirst());
    assertThat(
            List.of(
                "/Type",
                "/MessageId",
                "/TopicArn",
                "/Subject",
                "/Message",
                "/MessageAttributes/kind/Value"))
        .map(it -> envelope.at(it).asText())
        .containsExactly("Notification", id, topic, "s", "a", "order");

    set(arn, "RawMessageDelivery", "true");
    sns.publish(it -> it.topicArn(topic).message("b").messageAttributes(attributes));
    var raw = home.take(queue).getFirst();
    assertThat(raw.body()).isEqualTo("b");
    assertThat(raw.messageAttributes()).containsOnlyKeys("kind");
  }

  @Test
  void eachDeliveryNeedsTheQueuesPolicyAndItsKeys() {
    subscribe(topic, queue, RAW);
    var key = home.key();
    home.admit(queue, topic + "2");
    publish("for another topic");
    home.admit(queue, topic);
    home.setQueue(queue, "KmsMasterKeyId", "alias/aws/sqs");
    publish("under AWS's key");
    home.setQueue(queue, "KmsMasterKeyId", key);
    publish("under the default key policy");
    home.shareKey(key, grantService("sns", "kms:GenerateDataKey", "*", topic));
    publish("without Decrypt");
    home.shareKey(key, grantService("sns", "kms:GenerateDataKey kms:Decrypt", "*", topic));
    publish("allowed");

    assertThat(home.bodies(queue)).containsExactly("allowed");
  }

  @Test
  void aRefusedDeliveryGoesToTheSubscriptionsDeadLetterQueue() {
    var arn = subscribe(topic, home.queue("closed"), RAW);
    set(arn, "RedrivePolicy", "{'deadLetterTargetArn':'" + queue + "'}");
    publish("a");
    assertThat(home.bodies(queue)).containsExactly("a");
  }

  @Test
  void aFifoTopicDropsDuplicatesAndPassesItsIdsOn() {
    var fifo = home.topic("news.fifo");
    var ordered = home.queue("inbox.fifo");
    for (var each : List.of(queue, ordered)) {
      home.admit(each, fifo);
      subscribe(fifo, each, RAW);
    }
    assertThat(refusal(() -> sns.publish(it -> it.topicArn(fifo).message("a")))).isEqualTo(INVALID);
    assertThat(refusal(() -> sns.publish(it -> it.topicArn(fifo).message("a").messageGroupId("g"))))
        .isEqualTo(INVALID);

    var entry =
        PublishBatchRequestEntry.builder()
            .message("a")
            .messageGroupId("g")
            .messageDeduplicationId("d");
    var entries = List.of(entry.id("1").build(), entry.id("2").build());
    assertThat(
            sns.publishBatch(it -> it.topicArn(fifo).publishBatchRequestEntries(entries))
                .successful())
        .hasSize(2);
    assertThat(home.bodies(queue)).containsExactly("a");
    assertThat(home.take(ordered).getFirst().attributesAsStrings())
        .containsEntry("MessageGroupId", "g")
        .containsEntry("MessageDeduplicationId", "d");
  }

  @Test
  void aFilterTestsAttributes() {
    var arn = subscribe(topic, queue, RAW);
    var attributes =
        Map.of(
            "kind", attribute("String", "Order.paid"),
            "total", attribute("Number", "12.5"),
            "labels", attribute("String.Array", "[\"a\", \"b\"]"));
    var passing =
        List.of(
            "{'kind':['Order.paid'],'labels':['b']}",
            "{'kind':[{'prefix':'Order'}],'total':[{'numeric':['>',10,'<=',20]}]}",
            "{'kind':[{'suffix':'paid'}],'absent':[{'exists':false}]}",
            "{'kind':[{'equals-ignore-case':'order.PAID'}]}",
            "{'$or':[{'kind':['b']},{'kind':[{'anything-but':['a']}]}]}",
            "{}");
    var failing =
        List.of(
            "{'kind':['order.paid']}",
            "{'total':[{'numeric':['<',10]}]}",
            "{'a':[{'exists':true}]}",
            "{'a':[{'anything-but':'b'}]}",
            "{'kind':[{'anything-but':{'prefix':'Order'}}]}",
            "{'total':['12.5']}");
    for (var filter : Iterables.concat(passing, failing)) {
      set(arn, "FilterPolicy", filter);
      sns.publish(it -> it.topicArn(topic).message(filter).messageAttributes(attributes));
    }
    assertThat(home.bodies(queue)).containsExactlyInAnyOrderElementsOf(passing);
  }

  @Test
  void onlyAFilterOfTheBodyMayBeNested() {
    var arn = subscribe(topic, queue, RAW);
    var nested = "{'order':{'state':['paid']}}";
    var six = "['a','b','c','d','e','f']";
    assertThat(
            List.of(
                nested,
                "{'a':[1],'b':[1],'c':[1],'d':[1],'e':[1],'f':[1]}",
                "{'a':%1$s,'b':%1$s,'c':%1$s}".formatted(six),
                "{'a':'b'}",
                "{'a':[]}",
                "{'a':[{'numeric':['>',2,'<',1]}]}",
                "{'a':[{'near':1}]}"))
        .allSatisfy(
            it -> assertThat(refusal(() -> set(arn, "FilterPolicy", it))).isEqualTo(INVALID));

    set(arn, "FilterPolicyScope", "MessageBody");
    set(arn, "FilterPolicy", nested);
    var paid = "{\"order\": {\"state\": \"paid\"}}";
    List.of(paid, paid.replace("paid", "open"), "paid").forEach(this::publish);
    assertThat(home.bodies(queue)).containsExactly(paid);
    assertThat(refusal(() -> set(arn, "FilterPolicyScope", "MessageAttributes")))
        .isEqualTo(INVALID);
  }

  private List<String> tagged(String owner) {
    return ResourceGroupsTaggingApiClient.builder()
        .endpointOverride(home.admin().endpoint())
        .region(Region.US_EAST_1)
        .credentialsProvider(StaticCredentialsProvider.create(home.admin().keys()))
        .build()
        .getResourcesPaginator(
            it -> it.tagFilters(TagFilter.builder().key("owner").values(owner).build()))
        .resourceTagMappingList()
        .stream()
        .map(ResourceTagMapping::resourceARN)
        .toList();
  }

  private String subscribe(String from, String to, Map<String, String> attributes) {
    return sns.subscribe(
            it -> it.topicArn(from).protocol("sqs").endpoint(to).attributes(attributes))
        .subscriptionArn();
  }

  private void set(String subscription, String name, String value) {
    sns.setSubscriptionAttributes(
        it ->
            it.subscriptionArn(subscription)
                .attributeName(name)
                .attributeValue(value.replace('\'', '"')));
  }

  private void publish(String message) {
    sns.publish(it -> it.topicArn(topic).message(message));
  }

  private static MessageAttributeValue attribute(String type, String value) {
    return MessageAttributeValue.builder().dataType(type).stringValue(value).build();
  }
}
