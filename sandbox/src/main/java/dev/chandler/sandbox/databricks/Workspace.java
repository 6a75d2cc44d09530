package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;

/** A workspace. Its stored status is the final one, which shows once provisioning has ended. */
record Workspace(Account account, ObjectNode info) {
  private static final String PROVISIONING = "PROVISIONING";

  static Stream<Workspace> all(Account account) {
    return account.table("workspaces").all().map(it -> new Workspace(account, it));
  }

  static Workspace withId(Account account, String id) {
    return account
        .table("workspaces")
        .find(id)
        .map(it -> new Workspace(account, it))
        .orElseThrow(() -> Refusal.missing("Workspace " + id + " does not exist."));
  }

  String id() {
    return info.path("workspace_id").asText();
  }

  String name() {
    return info.path("workspace_name").asText();
  }

  String hostName() {
    return info.path("deployment_name").asText() + Host.DOMAIN;
  }

  void provision(String outcome, String message) {
    info.put("workspace_status", outcome).put("workspace_status_message", message);
    account
        .propagation()
        .changed(Lag.Change.PROVISIONING, name(), "status|" + id(), PROVISIONING, outcome);
  }

  boolean isRunning() {
    return status().equals("RUNNING");
  }

  ObjectNode view() {
    return status().equals(PROVISIONING)
        ? info.deepCopy()
            .put("workspace_status", PROVISIONING)
            .put("workspace_status_message", "Workspace resources are being set up.")
        : info;
  }

  private String status() {
    return account
        .propagation()
        .seen(Cache.STATUS, "status|" + id(), info.path("workspace_status").asText());
  }
}
