package dev.chandler.databricks.lakehouse;

import com.databricks.sdk.service.catalog.AccountsCreateMetastoreAssignment;
import com.databricks.sdk.service.catalog.CreateMetastoreAssignment;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;

/**
 * Assigns the metastore to the workspace, and waits until the workspace sees it. The assignment is
 * deleted along with the workspace.
 */
record AssignmentStep(@JsonProperty("estate") LakehouseParts parts) implements DatabricksStep {
  @Override
  public DatabricksLogin login() {
    return parts.login();
  }

  @Override
  public Databricks databricks() {
    return parts.databricks();
  }

  /** A region has only one metastore, so any existing assignment is to the right metastore. */
  @Override
  public void compare(DatabricksSession session, StepContext context, PlanBuilder changes) {
    if (parts.workspace(session).flatMap(it -> LakehouseParts.assignment(it, session)).isEmpty()) {
      changes.create(
          "assignment of the metastore to workspace " + parts.place().name(),
          () -> assign(session));
    }
  }

  private void assign(DatabricksSession session) {
    var workspace = parts.requireWorkspace(session).getWorkspaceId();
    var metastore = parts.metastoreId(session);
    var assignment =
        new CreateMetastoreAssignment().setWorkspaceId(workspace).setMetastoreId(metastore);
    var _ =
        session
            .account()
            .metastoreAssignments()
            .create(
                new AccountsCreateMetastoreAssignment()
                    .setWorkspaceId(workspace)
                    .setMetastoreId(metastore)
                    .setMetastoreAssignment(assignment));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    var current =
        LakehouseParts.client(parts.requireWorkspace(session), session).metastores().current();
    if (!parts.metastoreId(session).equals(current.getMetastoreId())) {
      throw Failure.notYetVisible("The workspace does not yet know its metastore").polledOften();
    }
    return Outputs.NONE;
  }
}
