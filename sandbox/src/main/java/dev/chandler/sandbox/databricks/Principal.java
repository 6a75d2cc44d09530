package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A user, a group or a service principal of an account, as SCIM shows it. */
record Principal(Type type, ObjectNode info) {
  /** The types of principal, each with its name in SCIM's paths. */
  enum Type {
    USER("Users", "userName", "user_name"),
    GROUP("Groups", "displayName", "group_name"),
    SERVICE("ServicePrincipals", "applicationId", "service_principal_name");

    final String path;
    final String nameField;
    final String assignmentField;

    Type(String path, String nameField, String assignmentField) {
      this.path = path;
      this.nameField = nameField;
      this.assignmentField = assignmentField;
    }
  }

  String id() {
    return info.path("id").asText();
  }

  /** Returns the name by which owner fields and grants refer to this principal. */
  String name() {
    return info.path(type.nameField).asText();
  }

  /** Returns a name that a user chose. For a service principal, that is its display name. */
  String label() {
    return type == Type.SERVICE ? info.path("displayName").asText() : name();
  }

  boolean isAccountAdmin() {
    return info.path("roles").findValuesAsText("value").contains("account_admin");
  }
}
