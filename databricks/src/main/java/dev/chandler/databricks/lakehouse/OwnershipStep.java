package dev.chandler.databricks.lakehouse;

import com.databricks.sdk.service.catalog.MetastoreInfo;
import com.databricks.sdk.service.catalog.StorageCredentialInfo;
import com.databricks.sdk.service.catalog.UpdateAccountsMetastore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chandler.api.LakehouseSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Outputs;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Principals;

/**
 * Sets the root credential of the Lakehouse's own metastore once the credential works. Then, as the
 * very last change, sets the metastore's owner.
 */
record OwnershipStep(@JsonProperty("estate") LakehouseParts parts) implements DatabricksStep {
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
    if (parts.joins(session)) {
      return;
    }
    var metastore = parts.ownMetastore(session);
    var credential = RootCredentialStep.find(parts, session).map(StorageCredentialInfo::getId);
    if (credential.isEmpty()
        || !credential.equals(metastore.map(MetastoreInfo::getStorageRootCredentialId))) {
      changes.create("root credential of the metastore", () -> setRootCredential(session));
    }
    changes
        .marking(Impact.EITHER_WAY)
        .update(
            "owner of the metastore",
            PlanBuilder.difference(
                "owner",
                metastore.map(MetastoreInfo::getOwner).orElse(session.clientId()),
                owner(session)),
            () -> handOver(session));
  }

  private void setRootCredential(DatabricksSession session) {
    // The root itself is managed storage, so the role is tried on a path beside it.
    parts
        .storage()
        .validateUnused(
            LakehouseParts.client(parts.requireWorkspace(session), session),
            parts.storage().url() + "/validation");
    parts.updateMetastore(
        session,
        new UpdateAccountsMetastore()
            .setStorageRootCredentialId(RootCredentialStep.require(parts, session).getId()));
  }

  private void handOver(DatabricksSession session) {
    if (!new Principals(session).areWe(owner(session))) {
      throw Failure.notYetVisible(
              "Service principal "
                  + session.clientId()
                  + " is not yet in group "
                  + parts.group()
                  + ", so a transfer would lock it out")
          .polledOften();
    }
    parts.updateMetastore(session, new UpdateAccountsMetastore().setOwner(owner(session)));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    if (!parts.joins(session)) {
      var summary =
          LakehouseParts.client(parts.requireWorkspace(session), session).metastores().summary();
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
    return parts.spec().owner() == LakehouseSpec.Owner.Group ? parts.group() : session.clientId();
  }
}
