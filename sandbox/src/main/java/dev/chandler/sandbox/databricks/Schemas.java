package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The routes for schemas. */
final class Schemas {
  static final String INFORMATION = "information_schema";
  private static final Securable.Type TYPE = Securable.Type.SCHEMA;

  private Schemas() {}

  static JsonNode create(Call call) {
    var metastore = Metastore.of(call);
    var catalog = metastore.require(Securable.Type.CATALOG, call.required("catalog_name"));
    call.rights().require("USE_CATALOG", catalog);
    call.rights().require("CREATE_SCHEMA", catalog);
    var name = metastore.freeName(call, TYPE, catalog.name() + ".");
    if (call.body().hasNonNull("storage_root")) {
      Locations.requireManagedStorage(call, call.text("storage_root"));
    }
    var info = add(call, catalog, name);
    call.copy(info, "comment", "properties", "storage_root");
    return info;
  }

  static ObjectNode add(Call call, Securable catalog, String fullName) {
    return catalog
        .metastore()
        .add(call, TYPE, fullName)
        .info()
        .put("catalog_name", catalog.name())
        .put("schema_id", call.account().newId());
  }

  static JsonNode list(Call call) {
    var metastore = Metastore.of(call);
    var catalog = metastore.visible(call, Securable.Type.CATALOG, call.query("catalog_name"));
    return Pages.visible(call, TYPE, metastore.within(catalog, TYPE));
  }

  static JsonNode update(Call call) {
    return changeable(call).update(call, "comment", "properties");
  }

  static JsonNode delete(Call call) {
    var schema = changeable(call);
    var contents = SchemaObject.within(schema);
    if (!contents.isEmpty() && !call.flag("force")) {
      throw new Refusal(
          400,
          "SCHEMA_NOT_EMPTY",
          schema.words() + " is not empty. It has " + contents.size() + " object(s).");
    }
    contents.forEach(Securable::remove);
    schema.remove();
    return call.reply();
  }

  private static Securable changeable(Call call) {
    var schema = Metastore.of(call).managed(call, TYPE);
    if (schema.text("name").equals(INFORMATION)) {
      throw Refusal.invalid(schema.words() + " belongs to the system, and cannot be changed.");
    }
    return schema;
  }
}
