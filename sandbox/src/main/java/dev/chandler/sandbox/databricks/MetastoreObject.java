package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;

/**
 * The kinds of object in a metastore besides catalogs and storage. They are emulated only far
 * enough to make a metastore count as not empty.
 */
enum MetastoreObject {
  SHARE("api/2.1/unity-catalog/shares", "CREATE_SHARE"),
  RECIPIENT("api/2.1/unity-catalog/recipients", "CREATE_RECIPIENT", "authentication_type"),
  PROVIDER("api/2.1/unity-catalog/providers", "CREATE_PROVIDER", "authentication_type"),
  CONNECTION("api/2.1/unity-catalog/connections", "CREATE_CONNECTION", "connection_type"),
  CREDENTIAL(
      "api/2.1/unity-catalog/credentials", "CREATE_SERVICE_CREDENTIAL", "aws_iam_role/role_arn"),
  CLEAN_ROOM("api/2.0/clean-rooms", "CREATE_CLEAN_ROOM");

  final String path;
  private final String privilege;
  private final ImmutableList<String> required;

  MetastoreObject(String path, String privilege, String... required) {
    this.path = path;
    this.privilege = privilege;
    this.required = ImmutableList.copyOf(required);
  }

  JsonNode create(Call call) {
    var metastore = Metastore.of(call);
    call.rights().require(privilege, metastore.self());
    required.forEach(call::required);
    return metastore.add(call, type(), metastore.freeName(call, type(), "")).info();
  }

  JsonNode delete(Call call) {
    Metastore.of(call).managed(call, type()).remove();
    return call.reply();
  }

  Securable.Type type() {
    return Securable.Type.valueOf(name());
  }
}
