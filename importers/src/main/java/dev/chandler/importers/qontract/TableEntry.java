package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.api.IdentitySpec;
import java.util.ArrayList;
import java.util.List;

/** A {@code dynamodb} entry, whose Resources each write their key of one Secret. */
record TableEntry(Move move) {
  private static final Arguments ARGUMENTS =
      Arguments.of(
          """
          string: hash_key range_key billing_mode ttl.attribute_name server_side_encryption.kms_key_arn
          integer: read_capacity write_capacity
          boolean: ttl.enabled point_in_time_recovery.enabled server_side_encryption.enabled
          boolean: deletion_protection_enabled stream_enabled
          map: tags
          """);

  private static final Arguments ATTRIBUTE = Arguments.of("string: name type");

  private static final Arguments INDEX =
      Arguments.of(
          """
          string: name hash_key range_key projection_type non_key_attributes[]
          integer: read_capacity write_capacity
          """);

  void declare() {
    var specs = move.values().get("specs");
    var tables = new ArrayList<PlannedObject>();
    for (var spec : specs.items()) {
      var values = move.inventory().file(spec.get("defaults"));
      move.pinReferencesIn(values);
      spec.get("tables").items().forEach(it -> tables.add(table(it, values)));
      values.listUnread();
    }
    if (tables.isEmpty()) {
      specs.fail("lists no tables");
    }
    new OldUser(move).replace(IdentitySpec.Level.ReadWrite, tables);
  }

  private PlannedObject table(Field item, Field values) {
    var name = item.get("value").requiredText();
    var table =
        move.declare("aws_dynamodb_table", name, item.get("value"))
            .set("name", name)
            .set("arn", move.arn("dynamodb", "table/" + name))
            .set("tags", move.entry().tags(), move.entry().own().get("tags"))
            .copy(values, ARGUMENTS)
            .byDefault("billing_mode", "PROVISIONED")
            .byDefault("deletion_protection_enabled", false);
    var attributes = values.get("attributes");
    table.set("attribute", attributes.items().stream().map(ATTRIBUTE::in).toList(), attributes);
    for (var key : List.of("global_secondary_index", "local_secondary_index")) {
      // Of an index that is not understood, the translator learns only that no input describes it.
      var indexes =
          INDEX.allIn(values.get(key)).orElse(JsonNodeFactory.instance.arrayNode().addNull());
      table.set(key, indexes, values.get(key));
    }
    var object = move.plan("Resource", name, table);
    var key = item.get("key");
    move.secret()
        .writerOfRecipe(object, "dynamodb-table")
        .write(List.of("aws_region"))
        .write("endpoint", "https://dynamodb.{{ aws_region }}.amazonaws.com")
        .writeAsNamed(key.requiredText(), key, "{{ table }}");
    return object;
  }
}
