package dev.chandler.aws.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.chandler.api.ImportRequest.Found;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.NamedLookup.Seen;
import dev.chandler.aws.Partitions;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sns.model.Subscription;

/** Buckets, queues and topics. The provider reads each one's policy along with it. */
final class LiveStores {
  static final LiveType BUCKET =
      new LiveType(
          "Bucket",
          "Bucket",
          "aws_s3_bucket",
          "s3:::([^/]+)",
          LiveStores::bucket,
          LiveStores::settings);
  static final LiveType QUEUE =
      new LiveType(
          "Queue",
          "Queue",
          "aws_sqs_queue",
          "sqs:[^:]+:\\d+:(.+)",
          LiveStores::queue,
          LiveType.Satellites.NONE);
  static final LiveType TOPIC =
      new LiveType(
          "Topic",
          "Topic",
          "aws_sns_topic",
          "sns:[^:]+:\\d+:([^:]+)",
          LiveStores::topic,
          LiveStores::subscriptions);

  private static final String ACCESS_BLOCK = "aws_s3_bucket_public_access_block";

  private LiveStores() {}

  /** Names of buckets are global, so S3 is told which AWS account must have this one. */
  private static Optional<Seen> bucket(Site site, String name) {
    try {
      var tags =
          site.aws()
              .s3(site.connection())
              .getBucketTagging(
                  it -> it.bucket(name).expectedBucketOwner(site.account().accountId()))
              .tagSet();
      return Seen.of(name, tags, it -> it.key(), it -> it.value());
    } catch (SdkException e) {
      return switch (AwsErrors.code(e)) {
        case "NoSuchTagSet" -> Optional.of(new Seen(name, Map.of()));
        case "NoSuchBucket", "PermanentRedirect", "AuthorizationHeaderMalformed" ->
            Optional.empty();
        default -> throw e;
      };
    }
  }

  /** A bucket's own attributes have only part of its lifecycle, and its ARN has no AWS account. */
  private static List<Found> settings(Site site, String name, ObjectNode main) {
    var region = main.path("bucket_region").asText(site.region());
    if (!region.equals(site.region())) {
      throw Failure.permanent(Reason.CannotAdopt, "It is in " + region, "Give that as --region.");
    }
    main.put("account_id", site.account().accountId());
    var block =
        site.setting(ACCESS_BLOCK, name)
            .orElseGet(() -> Site.found(ACCESS_BLOCK, name, Map.of("bucket", name)));
    var lifecycle =
        main.path("lifecycle_rule").isEmpty()
            ? Optional.<Found>empty()
            : site.setting("aws_s3_bucket_lifecycle_configuration", name);
    return Stream.of(
            Optional.of(block), lifecycle, site.setting("aws_s3_bucket_notification", name))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The provider imports a queue only by AWS's own form of URL, whatever the endpoint. */
  private static Optional<Seen> queue(Site site, String name) {
    var sqs = site.aws().sqs(site.connection());
    var url = sqs.getQueueUrl(it -> it.queueName(name)).queueUrl();
    return Optional.of(
        new Seen(
            String.join(
                "/", Partitions.endpoint("sqs", site.region()), site.account().accountId(), name),
            sqs.listQueueTags(it -> it.queueUrl(url)).tags()));
  }

  private static Optional<Seen> topic(Site site, String name) {
    var arn = site.arn("sns", name);
    var tags = site.aws().sns(site.connection()).listTagsForResource(it -> it.resourceArn(arn));
    return Seen.of(arn, tags.tags(), it -> it.key(), it -> it.value());
  }

  /**
   * Only the subscriptions of the queues that the namespace may import too. Any other would name
   * someone else's resource, and a URL may hold a password.
   */
  private static List<Found> subscriptions(Site site, String name, ObjectNode main) {
    var queues = site.arn("sqs", "");
    return site
        .aws()
        .sns(site.connection())
        .listSubscriptionsByTopicPaginator(it -> it.topicArn(site.arn("sns", name)))
        .subscriptions()
        .stream()
        .filter(it -> it.endpoint().startsWith(queues) && it.subscriptionArn().startsWith("arn:"))
        .filter(it -> isImportable(site, it.endpoint().substring(queues.length())))
        .map(it -> subscription(site, name + "_" + it.endpoint().substring(queues.length()), it))
        .toList();
  }

  private static boolean isImportable(Site site, String queue) {
    try {
      return site.find(QUEUE, queue).isPresent();
    } catch (Failure failure) {
      if (failure.reason() != Reason.CloudRefused) {
        throw failure;
      }
      return false;
    }
  }

  private static Found subscription(Site site, String name, Subscription subscription) {
    var read =
        site.aws()
            .sns(site.connection())
            .getSubscriptionAttributes(it -> it.subscriptionArn(subscription.subscriptionArn()))
            .attributes();
    var attributes =
        Map.of(
            "arn", "SubscriptionArn",
            "topic_arn", "TopicArn",
            "protocol", "Protocol",
            "endpoint", "Endpoint",
            "raw_message_delivery", "RawMessageDelivery",
            "filter_policy", "FilterPolicy",
            "filter_policy_scope", "FilterPolicyScope",
            "redrive_policy", "RedrivePolicy");
    return Site.found(
        "aws_sns_topic_subscription",
        name,
        Maps.transformValues(attributes, it -> read.getOrDefault(it, "")));
  }
}
