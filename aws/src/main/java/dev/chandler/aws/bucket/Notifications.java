package dev.chandler.aws.bucket;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Placement;
import dev.chandler.aws.links.Notification;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.Address;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.tofu.Lookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.FilterRule;
import software.amazon.awssdk.services.s3.model.FilterRuleName;
import software.amazon.awssdk.services.s3.model.GetBucketNotificationConfigurationResponse;
import software.amazon.awssdk.services.s3.model.NotificationConfiguration;
import software.amazon.awssdk.services.s3.model.NotificationConfigurationFilter;
import software.amazon.awssdk.services.s3.model.QueueConfiguration;

/**
 * A bucket's notification configuration, as S3 has it. The id of an entry of Chandler's has the
 * short digest of its Queue's address.
 *
 * @param known the entries that each Queue which the Bucket knows of last had, by that digest.
 *     Another Queue's entries count as foreign, so that they outlast a lost Ledger until that Queue
 *     asks again.
 */
public record Notifications(
    GetBucketNotificationConfigurationResponse found, Map<String, List<Notification>> known) {
  private static final String OWN = "chandler-";

  /** Every entry of a bucket that is this object's. A plan may give an object any bucket's name. */
  public static Optional<List<Notification>> shownBy(Placement bucket, Address owner) {
    return new BucketLookup(bucket).find().equals(new Lookup.Owned(owner.mark()))
        ? Optional.of(shownBy(bucket))
        : Optional.empty();
  }

  /** Every entry, whoever made it. */
  public static List<Notification> shownBy(Placement bucket) {
    return of(bucket, Map.of()).foreign();
  }

  static Notifications of(Placement bucket, Map<String, List<Notification>> known) {
    return new Notifications(
        AwsErrors.unlessAbsent(
                "reading the notifications of bucket " + bucket.name(),
                () ->
                    Optional.of(
                        bucket
                            .aws()
                            .s3(bucket.connection())
                            .getBucketNotificationConfiguration(it -> it.bucket(bucket.name()))))
            .orElse(GetBucketNotificationConfigurationResponse.builder().build()),
        known);
  }

  private boolean isOwn(QueueConfiguration entry) {
    return known.keySet().stream().anyMatch(it -> belongsTo(it, entry(entry)));
  }

  /** An entry that was taken over keeps its id until the configuration is next written. */
  private boolean belongsTo(String digest, Notification entry) {
    return Strings.nullToEmpty(entry.label()).startsWith(OWN + digest + "-")
        || known.getOrDefault(digest, List.of()).contains(entry);
  }

  /**
   * Counts an entry that someone else has made as a Queue's, if the Queue asks for just the same.
   * It then ends with the Queue's subscription.
   */
  Notifications takingOver(List<ReceivedRequest> subscribers) {
    var all = new HashMap<>(known);
    var others = foreign();
    for (var request : subscribers) {
      var asked = Terms.of(request).notifications();
      var same = others.stream().filter(it -> asked.stream().anyMatch(it::isLike));
      all.merge(
          request.user().address().shortDigest(),
          same.toList(),
          (earlier, more) -> Stream.concat(earlier.stream(), more.stream()).toList());
    }
    return new Notifications(found, all);
  }

  List<Notification> own() {
    return found.queueConfigurations().stream()
        .filter(this::isOwn)
        .map(Notifications::entry)
        .toList();
  }

  List<Notification> shownFor(String digest) {
    return own().stream().filter(it -> belongsTo(digest, it)).toList();
  }

  /** A Queue's entries or, if any have been removed from S3, those that it last had. */
  List<Notification> of(String digest) {
    var shown = shownFor(digest);
    var last = known.getOrDefault(digest, List.of());
    return shown.stream().allMatch(it -> last.stream().anyMatch(it::isLike)) ? last : shown;
  }

  /**
   * The entries that belong to none of these Queues. Either their Queue has stopped asking, or it
   * has moved, and so has another address.
   */
  List<Notification> ofNoneOf(Set<String> digests) {
    return own().stream()
        .filter(it -> digests.stream().noneMatch(digest -> belongsTo(digest, it)))
        .toList();
  }

  boolean lacksTargetOf(Notification entry) {
    return found.queueConfigurations().stream()
        .noneMatch(it -> it.queueArn().equals(entry.targetArn()));
  }

  List<Notification> foreign() {
    return Streams.concat(
            found.queueConfigurations().stream().filter(it -> !isOwn(it)).map(Notifications::entry),
            found.topicConfigurations().stream()
                .map(it -> entry(it.id(), it.topicArn(), it.eventsAsStrings(), it.filter())),
            found.lambdaFunctionConfigurations().stream()
                .map(
                    it ->
                        entry(it.id(), it.lambdaFunctionArn(), it.eventsAsStrings(), it.filter())))
        .toList();
  }

  private static Notification entry(QueueConfiguration queue) {
    return entry(queue.id(), queue.queueArn(), queue.eventsAsStrings(), queue.filter());
  }

  private static Notification entry(
      String id,
      String arn,
      List<String> events,
      @Nullable NotificationConfigurationFilter filter) {
    Function<String, String> rule =
        name ->
            Stream.ofNullable(filter)
                .flatMap(it -> Stream.ofNullable(it.key()))
                .flatMap(it -> it.filterRules().stream())
                .filter(it -> name.equalsIgnoreCase(it.nameAsString()))
                .map(it -> Strings.nullToEmpty(it.value()))
                .findFirst()
                .orElse("");
    return new Notification(id, arn, events, rule.apply("prefix"), rule.apply("suffix"));
  }

  /** This configuration, with these entries in place of Chandler's. */
  NotificationConfiguration with(Map<Address, List<Notification>> entries) {
    var queues =
        Lists.newArrayList(Iterables.filter(found.queueConfigurations(), it -> !isOwn(it)));
    entries.forEach(
        (user, own) -> {
          for (int i = 0; i < own.size(); i++) {
            queues.add(configuration(OWN + user.shortDigest() + "-" + i, own.get(i)));
          }
        });
    return NotificationConfiguration.builder()
        .queueConfigurations(queues)
        .topicConfigurations(found.topicConfigurations())
        .lambdaFunctionConfigurations(found.lambdaFunctionConfigurations())
        .eventBridgeConfiguration(found.eventBridgeConfiguration())
        .build();
  }

  private static QueueConfiguration configuration(String id, Notification entry) {
    var rules =
        Stream.of(
                FilterRule.builder().name(FilterRuleName.PREFIX).value(entry.prefix()).build(),
                FilterRule.builder().name(FilterRuleName.SUFFIX).value(entry.suffix()).build())
            .filter(it -> !it.value().isEmpty())
            .toList();
    var builder =
        QueueConfiguration.builder()
            .id(id)
            .queueArn(entry.targetArn())
            .eventsWithStrings(entry.events());
    return (rules.isEmpty() ? builder : builder.filter(it -> it.key(key -> key.filterRules(rules))))
        .build();
  }
}
