package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.Ascii;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Optional;

/** A bucket's lifecycle rules, including those that the old pipeline adds unasked. */
record Lifecycle(Field values) {
  private static final Arguments RULE =
      Arguments.of(
          """
          string: id prefix expiration.date transition[].date transition[].storage_class
          string: noncurrent_version_transition[].storage_class
          integer: abort_incomplete_multipart_upload_days expiration.days transition[].days
          integer: noncurrent_version_expiration.days noncurrent_version_transition[].days
          boolean: enabled expiration.expired_object_delete_marker
          map: tags
          """);

  private static final String OLD_VERSIONS =
      """
      {"enabled": true, "noncurrent_version_expiration": [{"days": 30}],
       "expiration": [{"expired_object_delete_marker": true}], "abort_incomplete_multipart_upload_days": 3}
      """;

  /** The blocks {@code lifecycle_rule}. Empty if one of them is not understood. */
  Optional<ArrayNode> rules(boolean versioned) {
    var storage =
        values.get("storage_class").text().map(Ascii::toUpperCase).filter(it -> !it.isEmpty());
    var written = values.get("lifecycle_rules");
    written.items().forEach(it -> it.get("enabled").required());
    var all = RULE.allIn(written);
    all.ifPresent(
        rules -> {
          if (versioned
              && rules.valueStream().noneMatch(it -> it.has("noncurrent_version_expiration"))) {
            rules.add(Json.read(OLD_VERSIONS));
          }
          storage.ifPresent(it -> moveAll(rules, it));
        });
    return all;
  }

  private void moveAll(ArrayNode rules, String storageClass) {
    if (storageClass.equals("STANDARD")) {
      values.get("storage_class").omit("is where objects start");
      return;
    }
    var rule = rules.addObject().put("enabled", true);
    for (var action : List.of("transition", "noncurrent_version_transition")) {
      rule.putArray(action)
          .addObject()
          .put("days", storageClass.endsWith("_IA") ? 30 : 1)
          .put("storage_class", storageClass);
    }
  }
}
