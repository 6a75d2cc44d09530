package dev.chandler.databricks.lakehouse;

import static java.util.stream.Collectors.joining;

import com.databricks.sdk.service.provisioning.Workspace;
import com.databricks.sdk.service.provisioning.WorkspaceStatus;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import java.util.Map;
import java.util.stream.Stream;

/** Creates the workspace. The step is proven once the workspace is running. */
record WorkspaceStep(@JsonProperty("estate") LakehouseParts parts, NetworkProof.Found network)
    implements DatabricksStep {
  /** The Ledger key for the id of the workspace that has run, and so may have held data. */
  private static final String RAN = "ran";

  /** A record that has this in place of an id holds for whichever workspace is found. */
  private static final String ANY_WORKSPACE = "true";

  @Override
  public DatabricksLogin login() {
    return parts.login();
  }

  @Override
  public Databricks databricks() {
    return parts.databricks();
  }

  @Override
  public void compare(DatabricksSession session, StepContext context, PlanBuilder changes) {
    if (parts.place().adopted()) {
      return;
    }
    var configurations = new Configurations(parts, network, session);
    var found = parts.ownWorkspace(session, context);
    var recorded = context.stored(RAN);
    if (found.isEmpty()) {
      configurations.createMissing(changes);
      changes.create(
          resource(), recorded.isPresent(), () -> create(configurations, session, context));
      return;
    }
    var id = found.get().getWorkspaceId().toString();
    var ran = recorded.filter(it -> it.equals(id) || it.equals(ANY_WORKSPACE)).isPresent();
    var misfit = configurations.misfit(found.get());
    if (found.get().getWorkspaceStatus() == WorkspaceStatus.FAILED
        && !ran
        && (misfit.isPresent() || context.options().asked())) {
      // The record of an earlier workspace would make this one's deletion look like a loss.
      changes.then(() -> context.store(RAN, null));
      // A workspace that has never run holds no data, and cannot be fixed in place.
      changes.delete(
          resource() + ", which failed to start", false, () -> delete(found.get(), session));
      configurations.createMissing(changes);
      changes.create(resource(), () -> create(configurations, session, context));
    } else if (misfit.isPresent() && found.get().getWorkspaceStatus() == WorkspaceStatus.RUNNING) {
      throw Failure.invalid(
          misfit.get(),
          "is fixed once the workspace runs, and the workspace has another",
          "Undo the edit. If there was none, its security group has been replaced: give the workspace a network configuration named "
              + configurations.networkName()
              + " with "
              + network.securityGroupId()
              + ".");
    }
  }

  private void create(
      Configurations configurations, DatabricksSession session, StepContext context) {
    var _ = session.account().workspaces().create(configurations.request());
    context.store(RAN, null);
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    var workspace = parts.requireWorkspace(session);
    var status = workspace.getWorkspaceStatus();
    if (status == WorkspaceStatus.FAILED || status == WorkspaceStatus.BANNED) {
      var why =
          Stream.concat(
              Stream.ofNullable(workspace.getWorkspaceStatusMessage()),
              new Configurations(parts, network, session).complaints(workspace));
      throw Failure.permanent(
          Reason.CloudRefused,
          "The workspace is " + status + ": " + why.collect(joining("; ")),
          "Fix the problem that Databricks reports, and run chandler reconcile.");
    }
    if (status != WorkspaceStatus.RUNNING) {
      throw Failure.inProgress("Databricks is provisioning " + resource()).polledOften();
    }
    context.store(RAN, workspace.getWorkspaceId().toString());

    return new Outputs(Map.of("host", DatabricksSession.hostOf(workspace.getDeploymentName())));
  }

  /**
   * Refuses to remove an adopted workspace without forceDestroy, because Chandler cannot check that
   * its root bucket is empty.
   */
  @Override
  public void checkRemovable(StepContext context) {
    if (!parts.spec().forceDestroy()
        && using(
            context,
            session ->
                parts
                    .ownWorkspace(session, context)
                    .filter(it -> !parts.made(it, session))
                    .isPresent())) {
      throw Failure.permanent(
          Reason.NotEmpty,
          "The " + resource() + " was adopted, so it cannot be seen to be empty",
          "Nothing has been changed. Set spec.forceDestroy, or set spec.deletionPolicy to Retain.");
    }
  }

  @Override
  public void compareRemoval(DatabricksSession session, StepContext context, PlanBuilder changes) {
    parts
        .ownWorkspace(session, context)
        .ifPresent(it -> changes.delete(resource(), true, () -> delete(it, session)));
    new Configurations(parts, network, session).deleteAll(changes);
  }

  private void delete(Workspace workspace, DatabricksSession session) {
    if (workspace.getWorkspaceStatus() != WorkspaceStatus.CANCELLING) {
      var _ = session.account().workspaces().delete(workspace.getWorkspaceId());
    }
    if (parts.workspace(session).isPresent()) {
      throw Failure.inProgress("Databricks is deleting " + resource()).polledOften();
    }
  }

  private String resource() {
    return "workspace " + parts.place().name();
  }
}
