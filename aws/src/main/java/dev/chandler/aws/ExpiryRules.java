package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Compares a bucket's lifecycle rules, as the provider gives them, by what they delete. */
final class ExpiryRules {
  /**
   * One way in which a rule deletes objects.
   *
   * @param conditions the rule's filter without the prefix: tags and sizes
   * @param spared how many noncurrent versions the rule keeps
   */
  private record Expiry(
      String what, String prefix, Set<String> conditions, long days, long spared) {
    boolean covers(Expiry other) {
      return what.equals(other.what)
          && other.prefix.startsWith(prefix)
          && other.conditions.containsAll(conditions)
          && days <= other.days
          && spared <= other.spared;
    }
  }

  private ExpiryRules() {}

  /**
   * Whether the later rules delete anything that the earlier rules did not, or delete it sooner.
   */
  static boolean widen(JsonNode earlier, JsonNode later) {
    var known = expiries(earlier);
    return expiries(later).stream().anyMatch(it -> known.stream().noneMatch(old -> old.covers(it)));
  }

  private static List<Expiry> expiries(JsonNode rules) {
    var all = new ArrayList<Expiry>();
    for (var rule : rules) {
      if (!rule.path("status").asText().equals("Enabled") && !rule.path("enabled").asBoolean()) {
        continue;
      }
      var prefix =
          rule.findValues("prefix").stream()
              .map(it -> it.asText(""))
              .max(Comparator.comparingInt(String::length))
              .orElse("");
      var conditions = conditions(rule);
      for (var current : rule.path("expiration")) {
        var date = current.path("date").asText("");
        if (current.path("days").asLong() > 0 || !date.isEmpty()) {
          all.add(
              new Expiry("current " + date, prefix, conditions, current.path("days").asLong(), 0));
        }
      }
      for (var old : rule.path("noncurrent_version_expiration")) {
        all.add(
            new Expiry(
                "old",
                prefix,
                conditions,
                Math.max(old.path("noncurrent_days").asLong(), old.path("days").asLong()),
                old.path("newer_noncurrent_versions").asLong()));
      }
    }
    return all;
  }

  private static Set<String> conditions(JsonNode rule) {
    var conditions = new HashSet<String>();
    rule.findValues("tags")
        .forEach(tags -> tags.forEachEntry((key, value) -> conditions.add(key + "=" + value)));
    rule.findValues("tag").stream()
        .flatMap(JsonNode::valueStream)
        .forEach(it -> conditions.add(it.path("key").asText() + "=" + it.path("value")));
    for (var size : List.of("object_size_greater_than", "object_size_less_than")) {
      rule.findValues(size).stream()
          .filter(it -> it.asLong() > 0)
          .forEach(it -> conditions.add(size + " " + it));
    }
    return conditions;
  }
}
