package dev.chandler.kinds.lakehouse;

import com.databricks.sdk.service.catalog.AccountsCreateMetastore;
import com.databricks.sdk.service.catalog.CreateAccountsMetastore;
import com.databricks.sdk.service.catalog.DeleteAccountMetastoreRequest;
import com.databricks.sdk.service.catalog.MetastoreInfo;
import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.kinds.databricks.Changes;
import dev.chandler.kinds.databricks.Contents;
import dev.chandler.kinds.databricks.DatabricksStep;
import dev.chandler.kinds.databricks.Login;
import dev.chandler.kinds.databricks.Principals;
import dev.chandler.kinds.databricks.Session;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The region's metastore: made with Chandler as its owner, unless there is one to join. */
record MetastoreStep(Estate estate) implements DatabricksStep {
  /** Among the outputs: true if the metastore is someone else's. */
  static final String JOINS = "joins";

  /** The id of the one that has been seen. */
  private static final String SEEN = "metastore";

  /** Is set once a removal has found it empty, which takes the workspace to see. */
  private static final String EMPTY = "empty";

  private static final String HOLDER = "Its metastore";

  @Override
  public Login login() {
    return estate.login();
  }

  @Override
  public void compare(Session session, Job job, Changes changes) {
    var seen = job.stored(SEEN);
    var found = estate.metastore(session);
    var resource = "metastore of " + estate.place().region();
    if (found.isEmpty()) {
      var wanted =
          new CreateAccountsMetastore()
              .setName(estate.derived())
              .setRegion(estate.place().region())
              .setStorageRoot(estate.storageRoot());
      changes.create(
          resource,
          seen.isPresent(),
          () ->
              job.store(
                  SEEN,
                  session
                      .account()
                      .metastores()
                      .create(new AccountsCreateMetastore().setMetastoreInfo(wanted))
                      .getMetastoreInfo()
                      .getMetastoreId()));
    } else if (seen.filter(it -> !it.equals(found.get().getMetastoreId())).isPresent()) {
      changes.create(resource, true, () -> job.store(SEEN, found.get().getMetastoreId()));
    } else {
      changes.then(() -> job.store(SEEN, found.get().getMetastoreId()));
    }
    changes.then(() -> job.store(EMPTY, null));
  }

  @Override
  public Outputs confirm(Session session, Job job) {
    return new Outputs(
        Map.of("metastoreId", estate.metastoreId(session), JOINS, estate.joins(session)));
  }

  @Override
  public void checkRemovable(Job job) {
    var _ =
        using(
            job,
            session -> estate.ownMetastore(session).filter(it -> requireUnused(it, session, job)));
  }

  private boolean requireUnused(MetastoreInfo metastore, Session session, Job job) {
    var own = estate.ownWorkspace(session, job).map(it -> it.getWorkspaceId());
    var others =
        Session.each(session.account().metastoreAssignments().list(metastore.getMetastoreId()))
            .filter(it -> !own.equals(Optional.of(it)))
            .toList();
    if (!others.isEmpty()) {
      throw Failure.permanent(
          Reason.InUse,
          "Its metastore also serves the workspaces " + others,
          "Nothing has been changed. Move those, or set spec.deletionPolicy to Retain.");
    }
    if (estate.spec().forceDestroy()) {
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
    contents(session, job)
        .orElseGet(
            () ->
                new Contents(
                    HOLDER,
                    job.isNew() || job.stored(EMPTY).isPresent()
                        ? List.of()
                        : List.of("whatever it had, which cannot be listed with no workspace")))
        .requireNone();
    job.store(EMPTY, "true");
    return true;
  }

  /** Empty if it has no workspace to be seen through. */
  private Optional<Contents> contents(Session session, Job job) {
    return estate
        .ownWorkspace(session, job)
        .flatMap(_ -> estate.assigned(session))
        .map(it -> new Contents(HOLDER, new MetastoreContents(it, estate.storage().name()).all()));
  }

  /** By force, for its root credential cannot go before it. */
  @Override
  public void compareRemoval(Session session, Job job, Changes changes) {
    estate
        .ownMetastore(session)
        .flatMap(_ -> contents(session, job))
        .ifPresent(it -> it.addTo(changes));
    estate
        .ownMetastore(session)
        .map(
            it ->
                new DeleteAccountMetastoreRequest()
                    .setMetastoreId(it.getMetastoreId())
                    .setForce(true))
        .ifPresent(
            request ->
                changes.delete(
                    "metastore of " + estate.place().region(),
                    true,
                    () -> session.account().metastores().delete(request)));
  }
}
