package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** DynamoDB tables, as Resources of the Recipe {@code dynamodb-table}. */
final class TableTranslator implements Translator {

  @Override
  public void draft(Drafts drafts) {
    for (var table : drafts.free("aws_dynamodb_table")) {
      if (keyOf(table.attributes(), "HASH").isEmpty()) {
        drafts.leave(table, "has no hash_key, which the Recipe dynamodb-table needs");
      } else {
        BuiltInDraft.adopt(drafts, "dynamodb-table", table, table.text("name"))
            .ifPresent(TableTranslator::describe);
      }
    }
  }

  private static void describe(BuiltInDraft resource) {
    var table = resource.main();
    resource.input("hash_key", table.get("hash_key"));
    resource.input("range_key", table.get("range_key"));
    var isProvisioned = table.text("billing_mode").equals("PROVISIONED");
    var indexes = indexesOf(table).filter(_ -> !isProvisioned);
    var types = new TreeMap<String, String>();
    table
        .get("attribute")
        .forEach(it -> types.put(it.path("name").asText(), it.path("type").asText()));
    types.values().removeIf("S"::equals);
    if (!types.isEmpty()) {
      resource.input("attribute_types", types);
    }
    indexes.filter(it -> !it.isEmpty()).ifPresent(it -> resource.input("indexes", it));
    if (indexes.isEmpty() && !table.get("global_secondary_index").isEmpty()) {
      resource
          .draft()
          .remark(
              Remark.Kind.OMISSION,
              "keeps its indexes. Do not set inputs.indexes, which would replace them: it describes only on-demand indexes of every attribute, in a table with no local index");
    }
    if (table.block("ttl").path("enabled").asBoolean()) {
      resource.input("ttl_attribute", table.block("ttl").path("attribute_name"));
    }
    resource.keptIf(isProvisioned, "its provisioned capacity");
    resource.keptIf(!table.get("local_secondary_index").isEmpty(), "its local indexes");
    resource.keptIf(table.get("stream_enabled").asBoolean(), "its stream");
    resource.keptIf(!table.get("replica").isEmpty(), "its replicas");
    resource.tightenIf(
        BuiltInDraft.isOff(table.block("point_in_time_recovery").path("enabled")),
        "has no point-in-time recovery");
    resource.tightenIf(
        BuiltInDraft.isOff(table.get("deletion_protection_enabled")), "has no deletion protection");
    resource.takeAsTheyAre("aws_dynamodb_resource_policy", "resource_arn");
    resource.takeAsTheyAre("aws_dynamodb_contributor_insights", "table_name");
    resource.takeAsTheyAre("aws_dynamodb_kinesis_streaming_destination", "table_name");
  }

  /** The input that gives exactly the table's global indexes, if one does. */
  private static Optional<Map<String, Map<String, String>>> indexesOf(Instance table) {
    var indexes = new TreeMap<String, Map<String, String>>();
    for (var index : table.get("global_secondary_index")) {
      var keys =
          new TreeMap<>(
              Map.of("hash_key", keyOf(index, "HASH"), "range_key", keyOf(index, "RANGE")));
      keys.values().removeAll(Set.of(""));
      if (!index.path("projection_type").asText().equals("ALL")
          || !keys.containsKey("hash_key")
          || index.path("key_schema").size() > keys.size()
          || !index.path("on_demand_throughput").isEmpty()) {
        return Optional.empty();
      }
      indexes.put(index.path("name").asText(), keys);
    }
    return table.get("local_secondary_index").isEmpty() && !table.get("attribute").isEmpty()
        ? Optional.of(indexes)
        : Optional.empty();
  }

  /** Newer providers have the keys of an index in {@code key_schema}. */
  private static String keyOf(JsonNode keyed, String type) {
    return keyed
        .path("key_schema")
        .valueStream()
        .filter(it -> it.path("key_type").asText().equals(type))
        .map(it -> it.path("attribute_name").asText())
        .findFirst()
        .orElse(keyed.path(type.equals("HASH") ? "hash_key" : "range_key").asText(""));
  }

  @Override
  public void link(Draft draft, Drafts drafts) {
    BuiltInDraft.linkKey(
        draft, drafts, draft.main().block("server_side_encryption").path("kms_key_arn").asText(""));
  }
}
