package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The kinds of object in a schema. They are emulated only far enough to make a schema count as not
 * empty.
 */
enum SchemaObject {
  TABLE("tables", "CREATE_TABLE"),
  VOLUME("volumes", "CREATE_VOLUME", "volume_type"),
  FUNCTION("functions", "CREATE_FUNCTION", "routine_definition"),
  REGISTERED_MODEL("models", "CREATE_MODEL");

  final String path;
  private final String privilege;
  private final ImmutableList<String> required;

  SchemaObject(String path, String privilege, String... required) {
    this.path = path;
    this.privilege = privilege;
    this.required = ImmutableList.copyOf(required);
  }

  /** Returns the objects of all these kinds inside a catalog or a schema. */
  static List<Securable> within(Securable parent) {
    return Stream.of(values())
        .flatMap(it -> parent.metastore().within(parent, it.type()).stream())
        .toList();
  }

  /** Creates an object. For a function, the request is wrapped in a field but the reply is not. */
  JsonNode create(Call call) {
    var field = "function_info";
    return this == FUNCTION ? call.wrappedIn(field, this::add).get(field) : add(call);
  }

  private JsonNode add(Call call) {
    var metastore = Metastore.of(call);
    var schema =
        metastore.require(
            Securable.Type.SCHEMA,
            call.required("catalog_name") + "." + call.required("schema_name"));
    call.rights().require(privilege, schema);
    required.forEach(call::required);
    var info =
        metastore
            .add(call, type(), metastore.freeName(call, type(), schema.name() + "."))
            .info()
            .put("catalog_name", schema.text("catalog_name"))
            .put("schema_name", schema.text("name"));
    call.copy(
        info,
        "table_type",
        "volume_type",
        "data_source_format",
        "storage_location",
        "columns",
        "properties");
    return info;
  }

  JsonNode list(Call call) {
    var metastore = Metastore.of(call);
    var schema =
        metastore.visible(
            call,
            Securable.Type.SCHEMA,
            call.query("catalog_name") + "." + call.query("schema_name"));
    return Pages.visible(call, type(), metastore.within(schema, type()));
  }

  JsonNode delete(Call call) {
    Metastore.of(call).managed(call, type()).remove();
    return call.reply();
  }

  private Securable.Type type() {
    return Securable.Type.valueOf(name());
  }
}
