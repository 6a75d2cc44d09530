package dev.chandler.aws.queue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import dev.chandler.api.QueueSpec;
import dev.chandler.api.Subscription;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.links.Notification;
import dev.chandler.core.Problem;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the mistakes in a Queue's subscriptions that SNS or S3 would refuse. */
final class SubscriptionRules {
  private static final int MOST_FILTER_KEYS = 5;
  private static final int MOST_COMBINATIONS = 150;
  private static final int MOST_KEY_LENGTH = 1024;
  private static final List<String> OPERATORS =
      List.of(
          "anything-but",
          "cidr",
          "equals-ignore-case",
          "exists",
          "numeric",
          "prefix",
          "suffix",
          "wildcard");

  private SubscriptionRules() {}

  static void check(SpecRules rules, QueueSpec spec) {
    var all = spec.subscriptions();
    for (int i = 0; i < all.size(); i++) {
      var each = all.get(i);
      var field = Subscriptions.field(i);
      if ((each.topic() == null) == (each.bucket() == null)) {
        rules.refuse(field, "needs exactly one of topic and bucket");
      } else if (each.topic() != null) {
        checkTopic(rules, field, each);
        rules.refuseIf(
            all.subList(0, i).stream().anyMatch(it -> Objects.equals(it.topic(), each.topic())),
            field + ".topic",
            "is listed twice, and SNS gives a queue one subscription to a topic. Merge the filters");
      } else {
        checkBucket(rules, field, each);
        rules.refuseIf(
            spec.fifo(),
            field + ".bucket",
            "S3 cannot send events to a FIFO queue. Use a standard one");
        checkOverlap(rules, all, i);
      }
    }
  }

  private static void checkTopic(SpecRules rules, String field, Subscription entry) {
    rules
        .refuseIf(!entry.events().isEmpty(), field + ".events", "is only for a bucket")
        .refuseIf(
            entry.prefix() != null,
            field + ".prefix",
            "is only for a bucket; a topic takes a filter")
        .refuseIf(
            entry.suffix() != null,
            field + ".suffix",
            "is only for a bucket; a topic takes a filter")
        .refuseIf(
            entry.filterOn() != null && entry.filter() == null,
            field + ".filterOn",
            "needs a filter");
    var filter = entry.filter();
    if (filter != null) {
      var keys = new HashSet<String>();
      var nests = entry.filterOn() == Subscription.FilterScope.Body;
      long combinations = checkFilter(rules, field + ".filter", filter, nests, keys);
      rules
          .refuseIf(
              keys.size() > MOST_FILTER_KEYS,
              field + ".filter",
              "has " + keys.size() + " keys, and SNS allows " + MOST_FILTER_KEYS)
          .refuseIf(
              combinations > MOST_COMBINATIONS,
              field + ".filter",
              "has "
                  + combinations
                  + " combinations of values, and SNS allows "
                  + MOST_COMBINATIONS);
    }
  }

  /** Checks one level of a filter, collects its keys, and returns its number of combinations. */
  private static long checkFilter(
      SpecRules rules, String field, JsonNode filter, boolean nests, Set<String> keys) {
    rules.refuseIf(
        !filter.isObject() || filter.isEmpty(),
        field,
        "needs a key with its values, such as {type: [paid]}");
    long combinations = 1;
    for (var entry : filter.properties()) {
      var at = Problem.child(field, entry.getKey());
      var value = entry.getValue();
      long own;
      if (entry.getKey().equals("$or") && value.isArray()) {
        own =
            IntStream.range(0, value.size())
                .mapToLong(i -> checkFilter(rules, Problem.item(at, i), value.get(i), nests, keys))
                .reduce(0, LongMath::saturatedAdd);
      } else if (value.isObject() && nests) {
        own = checkFilter(rules, at, value, true, keys);
      } else {
        keys.add(at.replaceAll("\\.\\$or\\[\\d+]", ""));
        checkValues(rules, at, value);
        own = value.size();
      }
      combinations = LongMath.saturatedMultiply(combinations, own);
    }
    return combinations;
  }

  private static void checkValues(SpecRules rules, String field, JsonNode values) {
    if (!values.isArray() || values.isEmpty()) {
      rules.refuse(
          field,
          values.isObject()
              ? "must be a list, such as [paid] or [{prefix: pa}]. Only a filter with filterOn: Body can be nested"
              : "must be a list of at least one value, such as [paid]");
      return;
    }
    rules.requireEach(
        field,
        values.valueStream().toList(),
        it ->
            it.isValueNode()
                || (it.isObject() && it.size() == 1 && OPERATORS.stream().anyMatch(it::has)),
        "must be a value, or one of these operators: " + String.join(", ", OPERATORS));
  }

  private static void checkBucket(SpecRules rules, String field, Subscription entry) {
    var encoded = Notification.of(field, entry, "");
    var tooLong =
        "once it is URL-encoded, has more than the "
            + MOST_KEY_LENGTH
            + " characters that S3 allows";
    var plain =
        "is plain text, and takes no *. For the keys in/*.jpg, write prefix: in/ and suffix: .jpg";
    rules
        .refuseIf(
            entry.filter() != null || entry.filterOn() != null,
            field + (entry.filter() != null ? ".filter" : ".filterOn"),
            "is only for a topic; a bucket takes events, prefix and suffix")
        .refuseIf(encoded.prefix().length() > MOST_KEY_LENGTH, field + ".prefix", tooLong)
        .refuseIf(encoded.suffix().length() > MOST_KEY_LENGTH, field + ".suffix", tooLong)
        .refuseIf(entry.raw() != null, field + ".raw", "is only for a topic")
        .refuseIf(Strings.nullToEmpty(entry.prefix()).contains("*"), field + ".prefix", plain)
        .refuseIf(Strings.nullToEmpty(entry.suffix()).contains("*"), field + ".suffix", plain);
  }

  private static void checkOverlap(SpecRules rules, List<Subscription> all, int index) {
    var entry = all.get(index);
    IntStream.range(0, index)
        .filter(i -> Objects.equals(all.get(i).bucket(), entry.bucket()))
        .mapToObj(i -> Notification.of(Subscriptions.field(i), all.get(i), ""))
        .filter(Notification.of("", entry, "")::overlaps)
        .findFirst()
        .ifPresent(
            other ->
                rules.refuse(
                    Subscriptions.field(index),
                    "overlaps "
                        + other.label()
                        + ", which has the same events for "
                        + other.keys()
                        + ". S3 sends each event to one place, so change the prefix, suffix or events"));
  }
}
