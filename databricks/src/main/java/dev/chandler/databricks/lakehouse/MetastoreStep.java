package dev.chandler.databricks.lakehouse;

import com.databricks.sdk.service.catalog.AccountsCreateMetastore;
import com.databricks.sdk.service.catalog.CreateAccountsMetastore;
import com.databricks.sdk.service.catalog.DeleteAccountMetastoreRequest;
import com.databricks.sdk.service.catalog.MetastoreInfo;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Contents;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Principals;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Creates the region's metastore with Chandler as its owner, unless the region already has a
 * metastore to join.
 */
record MetastoreStep(@JsonProperty("estate") LakehouseParts parts) implements DatabricksStep {
  /** The output that is true if the metastore is someone else's. */
  static final String JOINS = "joins";

  /** The Ledger key for the id of the metastore that was last seen. */
  private static final String SEEN = "metastore";

  /**
   * The Ledger key that is set once a removal has found the metastore empty. The result is stored
   * because the check needs the workspace, which is deleted first.
   */
  private static final String EMPTY = "empty";

  private static final String HOLDER = "Its metastore";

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
    var seen = context.stored(SEEN);
    var found = parts.metastore(session);
    var resource = "metastore of " + parts.place().region();
    if (found.isEmpty()) {
      var wanted =
          new CreateAccountsMetastore()
              .setName(parts.derived())
              .setRegion(parts.place().region())
              .setStorageRoot(parts.storageRoot());
      changes.create(
          resource,
          seen.isPresent(),
          () ->
              context.store(
                  SEEN,
                  session
                      .account()
                      .metastores()
                      .create(new AccountsCreateMetastore().setMetastoreInfo(wanted))
                      .getMetastoreInfo()
                      .getMetastoreId()));
    } else if (seen.filter(it -> !it.equals(found.get().getMetastoreId())).isPresent()) {
      changes.create(resource, true, () -> context.store(SEEN, found.get().getMetastoreId()));
    } else {
      changes.then(() -> context.store(SEEN, found.get().getMetastoreId()));
    }
    changes.then(() -> context.store(EMPTY, null));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    return new Outputs(
        Map.of("metastoreId", parts.metastoreId(session), JOINS, parts.joins(session)));
  }

  @Override
  public void checkRemovable(StepContext context) {
    var _ =
        using(
            context,
            session ->
                parts.ownMetastore(session).filter(it -> requireUnused(it, session, context)));
  }

  private boolean requireUnused(
      MetastoreInfo metastore, DatabricksSession session, StepContext context) {
    var own = parts.ownWorkspace(session, context).map(it -> it.getWorkspaceId());
    var others =
        DatabricksSession.each(
                session.account().metastoreAssignments().list(metastore.getMetastoreId()))
            .filter(it -> !own.equals(Optional.of(it)))
            .toList();
    if (!others.isEmpty()) {
      throw Failure.permanent(
          Reason.InUse,
          "Its metastore also serves the workspaces " + others,
          "Nothing has been changed. Move those, or set spec.deletionPolicy to Retain.");
    }
    if (parts.spec().forceDestroy()) {
      return true;
    }
    if (!new Principals(session).areWe(metastore.getOwner())) {
      throw Failure.permanent(
          Reason.NotEmpty,
          "Its metastore now belongs to "
              + metastore.getOwner()
              + ", so Chandler cannot see all that is in it",
          "Nothing has been changed. Give it back, or set spec.deletionPolicy to Retain.");
    }
    contents(session, context)
        .orElseGet(
            () ->
                new Contents(
                    HOLDER,
                    context.isNew() || context.stored(EMPTY).isPresent()
                        ? List.of()
                        : List.of("whatever it had, which cannot be listed with no workspace")))
        .requireNone();
    context.store(EMPTY, "true");
    return true;
  }

  /**
   * Returns the metastore's contents, or empty if there is no workspace through which to list them.
   */
  private Optional<Contents> contents(DatabricksSession session, StepContext context) {
    return parts
        .ownWorkspace(session, context)
        .flatMap(_ -> parts.assigned(session))
        .map(it -> new Contents(HOLDER, new MetastoreContents(it, parts.storage().name()).all()));
  }

  /** Deletes the metastore by force, because its root credential cannot be deleted first. */
  @Override
  public void compareRemoval(DatabricksSession session, StepContext context, PlanBuilder changes) {
    parts
        .ownMetastore(session)
        .flatMap(_ -> contents(session, context))
        .ifPresent(it -> it.addTo(changes));
    parts
        .ownMetastore(session)
        .map(
            it ->
                new DeleteAccountMetastoreRequest()
                    .setMetastoreId(it.getMetastoreId())
                    .setForce(true))
        .ifPresent(
            request ->
                changes.delete(
                    "metastore of " + parts.place().region(),
                    true,
                    () -> session.account().metastores().delete(request)));
  }
}
