package dev.chandler.importers.qontract;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A bucket's lifecycle rules, including those that the old pipeline adds implicitly. */
final class Lifecycle {
  /**
   * The keys of a rule that can be translated. Any other key may narrow the rule, so dropping that
   * key could delete more objects than today.
   */
  private static final Set<String> UNDERSTOOD =
      Set.of(
          "id",
          "enabled",
          "prefix",
          "expiration",
          "transition",
          "noncurrent_version_expiration",
          "noncurrent_version_transition",
          "abort_incomplete_multipart_upload_days");

  private static final String NO_COUNTERPART = "Chandler's rules have no such action, so it ends";

  private Lifecycle() {}

  static List<ObjectNode> rules(Entry entry, boolean versioned) {
    var written = entry.values().get("lifecycle_rules").items();
    var rules = new ArrayList<ObjectNode>();
    written.forEach(it -> rule(it).ifPresent(rules::add));
    if (versioned
        && written.stream().noneMatch(it -> it.get("noncurrent_version_expiration").isPresent())) {
      rules.add(
          JsonNodeFactory.instance
              .objectNode()
              .put("expireOldVersionsAfterDays", 30)
              .put("abortUploadsAfterDays", 3)
              .put("clearDeleteMarkers", true));
    }
    var storage = entry.values().get("storage_class");
    storage
        .text()
        .map(Ascii::toUpperCase)
        .filter(it -> !it.isEmpty())
        .ifPresent(
            name -> {
              if (name.equals("STANDARD")) {
                storage.omit("is where objects start");
                return;
              }
              var rule = JsonNodeFactory.instance.objectNode();
              addTransition(rule, name.endsWith("_IA") ? 30 : 1, name);
              rules.add(rule);
              storage.remark(
                  Remark.Kind.CHANGE,
                  "current objects still move to this class, but old versions no longer do unless you add oldVersionTransitions to the rule");
            });
    return rules;
  }

  private static Optional<ObjectNode> rule(Field field) {
    var unknown =
        field.members().keySet().stream()
            .filter(key -> !UNDERSTOOD.contains(key) && field.get(key).isPresent())
            .toList();
    if (unknown.equals(List.of("tags"))) {
      field.omit(
          "filters by tags, so the whole rule is left out; to keep it, add it to spec.lifecycle with its tags");
      return Optional.empty();
    }
    if (!unknown.isEmpty()) {
      field.omit(
          "Chandler's rules have no "
              + unknown.stream().filter(not("tags"::equals)).collect(joining(" or "))
              + ", so the whole rule is left out");
      return Optional.empty();
    }
    if (!field.get("enabled").required().isTrue()) {
      field.omit("is not enabled");
      return Optional.empty();
    }
    field.get("id").ignore();
    var rule = JsonNodeFactory.instance.objectNode();
    field.get("prefix").text().filter(it -> !it.isEmpty()).ifPresent(it -> rule.put("prefix", it));
    var expiration = field.get("expiration");
    days(expiration.get("days")).ifPresent(it -> rule.put("expireAfterDays", it));
    expiration.get("date").omit(NO_COUNTERPART);
    if (expiration.get("expired_object_delete_marker").isTrue() && !rule.has("expireAfterDays")) {
      rule.put("clearDeleteMarkers", true);
    }
    var old = field.get("noncurrent_version_expiration");
    if (old.members().keySet().stream().allMatch("days"::equals)) {
      days(old.get("days")).ifPresent(it -> rule.put("expireOldVersionsAfterDays", it));
    } else {
      old.omit("Chandler's rules take only days here, so it ends");
    }
    days(field.get("abort_incomplete_multipart_upload_days"))
        .ifPresent(it -> rule.put("abortUploadsAfterDays", it));
    field
        .get("noncurrent_version_transition")
        .omit("ends, unless you add oldVersionTransitions to the rule in spec.lifecycle");
    for (var transition : field.get("transition").items()) {
      if (transition.get("date").isPresent()) {
        transition.omit(NO_COUNTERPART);
      } else {
        addTransition(
            rule,
            transition.get("days").number().orElse(0),
            transition.get("storage_class").requiredText());
      }
    }
    return Optional.of(rule).filter(it -> it.size() > (it.has("prefix") ? 1 : 0));
  }

  /** Reads a number of days. Terraform treats zero as unset. */
  private static Optional<Integer> days(Field field) {
    return field.number().filter(it -> it > 0);
  }

  private static void addTransition(ObjectNode rule, int days, String storageClass) {
    rule.withArrayProperty("transitions")
        .addObject()
        .put("afterDays", days)
        .put("storageClass", storageClass);
  }
}
