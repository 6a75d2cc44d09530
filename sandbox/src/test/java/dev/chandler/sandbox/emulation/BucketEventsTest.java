package dev.chandler.sandbox.emulation;

import static dev.chandler.sandbox.client.Cloud.refusal;
import static dev.chandler.sandbox.emulation.Tenant.arnOf;
import static dev.chandler.sandbox.emulation.Tenant.grantService;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.client.RestCalls;
import dev.chandler.sandbox.wire.Request;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.FilterRule;
import software.amazon.awssdk.services.s3.model.LambdaFunctionConfiguration;
import software.amazon.awssdk.services.s3.model.NotificationConfiguration;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.QueueConfiguration;
import software.amazon.awssdk.services.s3.model.TopicConfiguration;

@NeedsSandbox
class BucketEventsTest {
  private static final String CREATED = "s3:ObjectCreated:*";

  private final Tenant home;
  private final S3Client s3;
  private final String bucket;
  private final String queue;

  BucketEventsTest(Team team) {
    home = Tenant.home(team);
    s3 = home.admin().s3();
    bucket = home.bucket("files");
    queue = home.queue("inbox");
    home.admit(queue, arnOf(bucket));
  }

  @Test
  void everyKindOfEntryIsKept() {
    var topic =
        TopicConfiguration.builder()
            .id("t")
            .topicArn(home.topic("news"))
            .eventsWithStrings("s3:ObjectRemoved:*")
            .build();
    var function =
        LambdaFunctionConfiguration.builder()
            .id("f")
            .lambdaFunctionArn("arn:aws:lambda:us-east-1:123456789012:function:f")
            .eventsWithStrings("s3:ObjectTagging:Put")
            .build();
    var entry = entry("q", CREATED, "a&b/", ".csv");
    var all =
        NotificationConfiguration.builder()
            .queueConfigurations(entry)
            .topicConfigurations(topic)
            .lambdaFunctionConfigurations(function)
            .eventBridgeConfiguration(_ -> {})
            .build();
    s3.putBucketNotificationConfiguration(it -> it.bucket(bucket).notificationConfiguration(all));

    var found = s3.getBucketNotificationConfiguration(it -> it.bucket(bucket));
    assertThat(found.queueConfigurations()).containsExactly(entry);
    assertThat(found.topicConfigurations()).containsExactly(topic);
    assertThat(found.lambdaFunctionConfigurations()).containsExactly(function);
    assertThat(found.eventBridgeConfiguration()).isNotNull();
  }

  @Test
  void anAmbiguousOrImpossibleConfigurationIsRefused() {
    var first = entry("a", CREATED, "in/", ".csv");
    var many = IntStream.range(0, 100).mapToObj(i -> entry("e" + i, CREATED, i + "/", "")).toList();
    configure(true, many);
    configure(
        true,
        List.of(
            first, entry("b", CREATED, "in/", ".png"), entry("c", "s3:ObjectRemoved:*", "", "")));

    assertThat(
            List.of(
                List.of(first, entry("b", "s3:ObjectCreated:Put", "in/deep/", "")),
                List.of(first, entry("a", CREATED, "out/", "")),
                List.of(entry("a", "s3:ObjectMade:*", "", "")),
                List.of(first.copy(it -> it.queueArn(queue + ".fifo"))),
                List.of(first.copy(it -> it.queueArn(queue.replace("us-east-1", "eu-west-1")))),
                Stream.concat(many.stream(), Stream.of(first)).toList()))
        .allSatisfy(
            it -> assertThat(refusal(() -> configure(true, it))).isEqualTo("InvalidArgument"));
  }

  @Test
  void everyDestinationIsValidatedAndSentATestEvent() {
    var closed = home.queue("closed");
    var open = entry("a", CREATED, "a/", "");
    var both = List.of(open, entry("b", CREATED, "b/", "").copy(it -> it.queueArn(closed)));

    assertThat(refusal(() -> configure(false, both))).isEqualTo("InvalidArgument");
    // The SDK keeps only an error's code and message.
    var plain = new RestCalls(home.admin(), "s3");
    var document =
        "<NotificationConfiguration><QueueConfiguration><Queue>%s</Queue><Event>%s</Event></QueueConfiguration></NotificationConfiguration>"
            .formatted(closed, CREATED);
    assertThatThrownBy(() -> plain.call("PUT", "/" + bucket + "?notification", document))
        .hasMessageContainingAll("Unable to validate", "<ArgumentName1>" + closed + "<");
    configure(true, both);
    assertThat(home.take(queue)).isEmpty();
    configure(false, List.of(open));
    assertThat(home.bodies(queue)).singleElement().asString().contains("s3:TestEvent", bucket);

    home.setQueue(queue, "KmsMasterKeyId", "alias/aws/sqs");
    assertThat(refusal(() -> configure(false, List.of(open)))).isEqualTo("InvalidArgument");
  }

  @Test
  void anEventHasAwsRecordAndItsKeyIsEncoded() {
    configure(true, List.of(entry("in", CREATED, "in+box/", ".csv")));
    List.of("in box/a=1.csv", "in box/a.png", "out/a.csv")
        .forEach(it -> home.admin().put(bucket, it, "abc"));

    var records = records();
    assertThat(records).hasSize(1);
    assertThat(
            List.of(
                "/eventName",
                "/s3/configurationId",
                "/s3/bucket/name",
                "/s3/object/key",
                "/s3/object/size"))
        .map(it -> records.getFirst().at(it).asText())
        .containsExactly("ObjectCreated:Put", "in", bucket, "in+box/a%3D1.csv", "3");
  }

  @Test
  void eachChangeHasItsEvent() {
    home.version(bucket, "Enabled");
    configure(
        true,
        List.of(
            entry("a", CREATED, "", "")
                .copy(
                    it ->
                        it.eventsWithStrings(
                            CREATED, "s3:ObjectRemoved:*", "s3:ObjectTagging:*"))));

    var upload = s3.createMultipartUpload(it -> it.bucket(bucket).key("a")).uploadId();
    var tag =
        s3.uploadPart(
                it -> it.bucket(bucket).key("a").uploadId(upload).partNumber(1),
                RequestBody.fromString("a"))
            .eTag();
    var part = CompletedPart.builder().partNumber(1).eTag(tag).build();
    var version =
        s3.completeMultipartUpload(
                it ->
                    it.bucket(bucket)
                        .key("a")
                        .uploadId(upload)
                        .multipartUpload(all -> all.parts(part)))
            .versionId();
    s3.copyObject(
        it -> it.sourceBucket(bucket).sourceKey("a").destinationBucket(bucket).destinationKey("b"));
    s3.deleteObjectTagging(it -> it.bucket(bucket).key("b"));
    s3.deleteObject(it -> it.bucket(bucket).key("a"));
    s3.deleteObject(it -> it.bucket(bucket).key("a").versionId(version));
    s3.deleteObjects(
        it ->
            it.bucket(bucket)
                .delete(
                    all -> all.quiet(true).objects(ObjectIdentifier.builder().key("b").build())));

    assertThat(records())
        .map(it -> it.path("eventName").asText() + " " + it.at("/s3/object/key").asText())
        .containsExactly(
            "ObjectCreated:CompleteMultipartUpload a",
            "ObjectCreated:Copy b",
            "ObjectTagging:Delete b",
            "ObjectRemoved:DeleteMarkerCreated a",
            "ObjectRemoved:Delete a",
            "ObjectRemoved:DeleteMarkerCreated b");
  }

  @Test
  void eachDeliveryNeedsTheQueuesPolicyAndItsKeys() {
    configure(true, List.of(entry("a", CREATED, "", "")));
    var key = home.key();
    home.admit(queue, arnOf("another"));
    home.admin().put(bucket, "for another bucket", "a");
    home.admit(queue, arnOf(bucket));
    home.setQueue(queue, "KmsMasterKeyId", key);
    home.admin().put(bucket, "under the default key policy", "a");
    home.shareKey(key, grantService("s3", "kms:GenerateDataKey kms:Decrypt", "*", arnOf(bucket)));
    home.admin().put(bucket, "allowed", "a");

    assertThat(records()).map(it -> it.at("/s3/object/key").asText()).containsExactly("allowed");
  }

  private List<JsonNode> records() {
    return home.bodies(queue).stream().map(it -> Request.objectIn(it).at("/Records/0")).toList();
  }

  private QueueConfiguration entry(String id, String event, String prefix, String suffix) {
    var rules =
        List.of(
            FilterRule.builder().name("Prefix").value(prefix).build(),
            FilterRule.builder().name("Suffix").value(suffix).build());
    return QueueConfiguration.builder()
        .id(id)
        .queueArn(queue)
        .eventsWithStrings(event)
        .filter(it -> it.key(key -> key.filterRules(rules)))
        .build();
  }

  private void configure(boolean skipValidation, List<QueueConfiguration> entries) {
    s3.putBucketNotificationConfiguration(
        it ->
            it.bucket(bucket)
                .skipDestinationValidation(skipValidation)
                .notificationConfiguration(all -> all.queueConfigurations(entries)));
  }
}
