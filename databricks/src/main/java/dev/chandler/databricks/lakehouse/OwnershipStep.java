package dev.chandler.databricks.lakehouse;

import com.databricks.sdk.service.catalog.MetastoreInfo;
import com.databricks.sdk.service.catalog.StorageCredentialInfo;
import com.databricks.sdk.service.catalog.UpdateAccountsMetastore;
import dev.chandler.api.LakehouseSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Principals;

/**
 * Sets the root credential of its own metastore once that is seen to work, and then, last of all,
 * its owner.
 */
record OwnershipStep(LakehouseParts estate) implements DatabricksStep {
  @Override
  public DatabricksLogin login() {
    return estate.login();
  }

  @Override
  public Databricks databricks() {
    return estate.databricks();
  }

  @Override
  public void compare(DatabricksSession session, StepContext context, PlanBuilder changes) {
    if (estate.joins(session)) {
      return;
    }
    var metastore = estate.ownMetastore(session);
    var credential = RootCredentialStep.find(estate, session).map(StorageCredentialInfo::getId);
    if (credential.isEmpty()
        || !credential.equals(metastore.map(MetastoreInfo::getStorageRootCredentialId))) {
      changes.create("root credential of the metastore", () -> setRootCredential(session));
    }
    changes.update(
        "owner of the metastore",
        PlanBuilder.difference(
            "owner",
            metastore.map(MetastoreInfo::getOwner).orElse(session.clientId()),
            owner(session)),
        () -> handOver(session));
  }

  private void setRootCredential(DatabricksSession session) {
    estate
        .storage()
        .validate(
            LakehouseParts.client(estate.requireWorkspace(session), session), estate.storageRoot());
    estate.updateMetastore(
        session,
        new UpdateAccountsMetastore()
            .setStorageRootCredentialId(RootCredentialStep.require(estate, session).getId()));
  }

  private void handOver(DatabricksSession session) {
    if (!new Principals(session).areWe(owner(session))) {
      throw Failure.notYetVisible(
              "Service principal "
                  + session.clientId()
                  + " is not yet in group "
                  + estate.group()
                  + ", so a transfer would lock it out")
          .polledOften();
    }
    estate.updateMetastore(session, new UpdateAccountsMetastore().setOwner(owner(session)));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    if (!estate.joins(session)) {
      var summary =
          LakehouseParts.client(estate.requireWorkspace(session), session).metastores().summary();
      if (!owner(session).equals(summary.getOwner())
          || summary.getStorageRootCredentialId() == null) {
        throw Failure.notYetVisible(
                "The workspace does not yet see "
                    + owner(session)
                    + " as the metastore's owner, with its root credential")
            .polledOften();
      }
    }
    return Outputs.NONE;
  }

  private String owner(DatabricksSession session) {
    return estate.spec().owner() == LakehouseSpec.Owner.Group ? estate.group() : session.clientId();
  }
}
