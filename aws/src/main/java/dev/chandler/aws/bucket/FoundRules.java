package dev.chandler.aws.bucket;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Enums;
import com.google.common.base.Strings;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.BucketSpec.CorsRule;
import dev.chandler.api.BucketSpec.LifecycleRule;
import dev.chandler.api.BucketSpec.Transition;
import dev.chandler.core.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a bucket's lifecycle and CORS rules from the provider's attributes, as a spec has them. */
public final class FoundRules {

  private FoundRules() {}

  /** What these lifecycle rules have that a spec cannot say. Empty if a spec can say it all. */
  public static Optional<String> beyondASpec(JsonNode rules) {
    return rules.valueStream().flatMap(it -> oddity(it).stream()).findFirst();
  }

  private static Optional<String> oddity(JsonNode rule) {
    if (!rule.path("status").asText().equals("Enabled")) {
      return Optional.of("a rule that is disabled");
    }
    if (rule.findValues("date").stream().anyMatch(it -> !it.asText("").isEmpty())) {
      return Optional.of("a rule that acts on a date");
    }
    if (rule.findValues("newer_noncurrent_versions").stream().anyMatch(it -> it.asInt() > 0)) {
      return Optional.of("a rule that keeps a number of old versions");
    }
    return Stream.of("transition", "noncurrent_version_transition")
        .flatMap(it -> rule.path(it).valueStream())
        .map(it -> it.path("storage_class").asText())
        .filter(it -> !Enums.getIfPresent(BucketSpec.StorageClass.class, it).isPresent())
        .map(it -> "a move to the storage class " + it)
        .findFirst();
  }

  /** The rules of {@code aws_s3_bucket_lifecycle_configuration}, if nothing is beyond a spec. */
  public static List<LifecycleRule> lifecycle(JsonNode rules) {
    return rules.valueStream().map(FoundRules::lifecycleRule).toList();
  }

  private static LifecycleRule lifecycleRule(JsonNode rule) {
    var filter =
        rule.at("/filter/0/and").isEmpty() ? rule.at("/filter/0") : rule.at("/filter/0/and/0");
    var tags = new TreeMap<String, String>();
    filter.path("tags").forEachEntry((key, value) -> tags.put(key, value.asText()));
    filter.path("tag").forEach(it -> tags.put(it.path("key").asText(), it.path("value").asText()));
    var prefix = filter.path("prefix").asText("");
    return new LifecycleRule(
        Strings.emptyToNull(prefix.isEmpty() ? rule.path("prefix").asText("") : prefix),
        tags,
        bytes(filter.path("object_size_greater_than")),
        bytes(filter.path("object_size_less_than")),
        positive(rule.at("/expiration/0/days")),
        positive(rule.at("/noncurrent_version_expiration/0/noncurrent_days")),
        positive(rule.at("/abort_incomplete_multipart_upload/0/days_after_initiation")),
        transitions(rule.path("transition"), "days"),
        transitions(rule.path("noncurrent_version_transition"), "noncurrent_days"),
        rule.at("/expiration/0/expired_object_delete_marker").asBoolean() ? true : null);
  }

  private static List<Transition> transitions(JsonNode blocks, String age) {
    return blocks
        .valueStream()
        .map(
            it ->
                new Transition(
                    it.path(age).asInt(),
                    BucketSpec.StorageClass.valueOf(it.path("storage_class").asText())))
        .sorted(Comparator.comparingInt(Transition::afterDays))
        .toList();
  }

  /** The provider writes a number that is not set as null, 0 or empty text, by its version. */
  private static @Nullable Integer positive(JsonNode number) {
    return number.asInt() > 0 ? number.asInt() : null;
  }

  private static @Nullable Long bytes(JsonNode number) {
    return number.asLong() > 0 ? number.asLong() : null;
  }

  /** The blocks {@code cors_rule}, which have the same form in every version of the provider. */
  public static List<CorsRule> cors(JsonNode rules) {
    return rules
        .valueStream()
        .map(
            it ->
                new CorsRule(
                    texts(it.path("allowed_origins")),
                    texts(it.path("allowed_methods")).stream()
                        .flatMap(
                            name ->
                                Enums.getIfPresent(BucketSpec.Method.class, name)
                                    .toJavaUtil()
                                    .stream())
                        .toList(),
                    texts(it.path("allowed_headers")),
                    texts(it.path("expose_headers")),
                    positive(it.path("max_age_seconds"))))
        .toList();
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  /** Whether two lists of rules say the same, in whatever order. */
  static boolean areSame(List<?> some, List<?> others) {
    return meaning(Json.convert(some, JsonNode.class))
        .equals(meaning(Json.convert(others, JsonNode.class)));
  }

  private static Object meaning(JsonNode node) {
    if (node.isObject()) {
      return node.propertyStream()
          .filter(it -> !it.getValue().isBoolean() || it.getValue().asBoolean())
          .map(it -> Map.entry(it.getKey(), meaning(it.getValue())))
          .collect(toSet());
    }
    return node.isArray()
        ? node.valueStream().map(FoundRules::meaning).collect(toSet())
        : node.asText();
  }
}
