package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.List;

/**
 * Turns the blocks {@code lifecycle_rule} of a bucket into the rules of {@code
 * aws_s3_bucket_lifecycle_configuration}.
 */
final class InlineLifecycle {

  private InlineLifecycle() {}

  static JsonNode asRules(JsonNode blocks) {
    var rules = JsonNodeFactory.instance.arrayNode();
    for (var block : blocks) {
      var rule = rules.addObject();
      rule.put("status", block.path("enabled").asBoolean() ? "Enabled" : "Disabled");
      rule.putArray("filter")
          .addObject()
          .put("prefix", block.path("prefix").asText(""))
          .set("tags", block.get("tags"));
      rule.set("expiration", block.get("expiration"));
      rule.set("transition", block.get("transition"));
      rule.putArray("abort_incomplete_multipart_upload")
          .addObject()
          .set("days_after_initiation", block.get("abort_incomplete_multipart_upload_days"));
      for (var name : List.of("noncurrent_version_expiration", "noncurrent_version_transition")) {
        var actions = rule.putArray(name);
        for (var action : block.path(name)) {
          actions
              .addObject()
              .put("noncurrent_days", action.path("days").asInt())
              .set("storage_class", action.get("storage_class"));
        }
      }
    }
    return rules;
  }
}
