package dev.chandler.databricks.lakehouse;

import com.databricks.sdk.service.catalog.AccountsCreateStorageCredential;
import com.databricks.sdk.service.catalog.AccountsUpdateStorageCredential;
import com.databricks.sdk.service.catalog.CreateAccountsStorageCredential;
import com.databricks.sdk.service.catalog.StorageCredentialInfo;
import com.databricks.sdk.service.catalog.UpdateAccountsStorageCredential;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Storage;
import java.util.Optional;

/**
 * Creates the storage credential of the Lakehouse's own metastore. It uses the account API, so it
 * needs no workspace. The credential is deleted along with the metastore.
 */
record RootCredentialStep(@JsonProperty("estate") LakehouseParts parts) implements DatabricksStep {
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
    var storage = parts.storage();
    var comment = parts.spec().comment();
    var resource = "storage credential " + storage.name();
    var credentials = session.account().storageCredentials();
    var found = find(parts, session);
    if (found.isEmpty()) {
      var wanted =
          new CreateAccountsStorageCredential()
              .setName(storage.name())
              .setAwsIamRole(storage.role())
              .setComment(comment);
      changes.create(
          resource,
          () ->
              credentials.create(
                  new AccountsCreateStorageCredential()
                      .setMetastoreId(parts.metastoreId(session))
                      .setCredentialInfo(wanted)
                      .setSkipValidation(true)));
      return;
    }
    var update =
        new AccountsUpdateStorageCredential()
            .setMetastoreId(parts.metastoreId(session))
            .setStorageCredentialName(storage.name())
            .setCredentialInfo(
                new UpdateAccountsStorageCredential()
                    .setAwsIamRole(storage.role())
                    .setComment(Strings.nullToEmpty(comment)))
            .setSkipValidation(true);
    changes.update(
        resource, storage.differences(found.get(), comment), () -> credentials.update(update));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    return parts.joins(session) ? Outputs.NONE : Storage.outputsOf(require(parts, session));
  }

  static Optional<StorageCredentialInfo> find(LakehouseParts parts, DatabricksSession session) {
    return parts
        .ownMetastore(session)
        .flatMap(
            it ->
                DatabricksSession.find(
                    () ->
                        session
                            .account()
                            .storageCredentials()
                            .get(it.getMetastoreId(), parts.storage().name())
                            .getCredentialInfo()));
  }

  static StorageCredentialInfo require(LakehouseParts parts, DatabricksSession session) {
    return find(parts, session)
        .orElseThrow(
            () ->
                Failure.notYetVisible("Databricks does not show the root credential yet")
                    .polledOften());
  }
}
