package dev.chandler.aws.bucket;

import com.google.common.base.Strings;
import dev.chandler.api.BucketSpec.LifecycleRule;
import dev.chandler.api.BucketSpec.Transition;
import dev.chandler.tofu.Block;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Bucket's lifecycle rules, as the provider takes them. */
final class LifecycleBlocks {
  private LifecycleBlocks() {}

  static List<Block> of(List<LifecycleRule> rules) {
    return IntStream.range(0, rules.size()).mapToObj(i -> rule(rules.get(i), i)).toList();
  }

  private static Block rule(LifecycleRule rule, int index) {
    return Block.of("id", "rule-" + (index + 1))
        .and("status", "Enabled")
        .and("filter", filter(rule))
        .and(
            "expiration",
            Boolean.TRUE.equals(rule.clearDeleteMarkers())
                ? Block.of("expired_object_delete_marker", true)
                : days("days", rule.expireAfterDays()))
        .and(
            "noncurrent_version_expiration",
            days("noncurrent_days", rule.expireOldVersionsAfterDays()))
        .and(
            "abort_incomplete_multipart_upload",
            days("days_after_initiation", rule.abortUploadsAfterDays()))
        .and("transition", transitions("days", rule.transitions()))
        .and(
            "noncurrent_version_transition",
            transitions("noncurrent_days", rule.oldVersionTransitions()));
  }

  /** S3 takes one condition by itself, and several only inside an {@code and}. */
  private static Block filter(LifecycleRule rule) {
    var plain =
        Block.of("prefix", Strings.emptyToNull(rule.prefix()))
            .and("object_size_greater_than", rule.largerThanBytes())
            .and("object_size_less_than", rule.smallerThanBytes());
    if (plain.values().size() + rule.tags().size() > 1) {
      return Block.of("and", plain.and("tags", rule.tags().isEmpty() ? null : rule.tags()));
    }
    return rule.tags().entrySet().stream()
        .findFirst()
        .map(it -> Block.of("tag", Block.of("key", it.getKey()).and("value", it.getValue())))
        .orElse(plain);
  }

  private static List<Block> transitions(String age, List<Transition> transitions) {
    return transitions.stream()
        .map(it -> Block.of(age, it.afterDays()).and("storage_class", it.storageClass()))
        .toList();
  }

  private static @Nullable Block days(String name, @Nullable Integer days) {
    return days == null ? null : Block.of(name, days);
  }
}
