package dev.chandler.databricks.lakehouse;

import com.databricks.sdk.service.catalog.AccountsCreateMetastoreAssignment;
import com.databricks.sdk.service.catalog.CreateMetastoreAssignment;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;

/**
 * Gives the workspace its metastore, and waits until the workspace knows. It goes with the
 * workspace.
 */
record AssignmentStep(LakehouseParts estate) implements DatabricksStep {
  @Override
  public DatabricksLogin login() {
    return estate.login();
  }

  @Override
  public Databricks databricks() {
    return estate.databricks();
  }

  /** A region has one metastore, so a workspace that has one has that. */
  @Override
  public void compare(DatabricksSession session, StepContext context, PlanBuilder changes) {
    if (estate.workspace(session).flatMap(it -> LakehouseParts.assignment(it, session)).isEmpty()) {
      changes.create(
          "assignment of the metastore to workspace " + estate.place().name(),
          () -> assign(session));
    }
  }

  private void assign(DatabricksSession session) {
    var workspace = estate.requireWorkspace(session).getWorkspaceId();
    var metastore = estate.metastoreId(session);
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
        LakehouseParts.client(estate.requireWorkspace(session), session).metastores().current();
    if (!estate.metastoreId(session).equals(current.getMetastoreId())) {
      throw Failure.notYetVisible("The workspace does not yet know its metastore").polledOften();
    }
    return Outputs.NONE;
  }
}
