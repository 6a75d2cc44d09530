package dev.chandler.databricks.catalog;

import com.databricks.sdk.service.catalog.CreateStorageCredential;
import com.databricks.sdk.service.catalog.DeleteStorageCredentialRequest;
import com.databricks.sdk.service.catalog.StorageCredentialInfo;
import com.databricks.sdk.service.catalog.UpdateStorageCredential;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import dev.chandler.aws.Tags;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Storage;
import java.util.Optional;

/**
 * Creates the storage credential without validation, because its role can be created only with the
 * external id that the credential returns. This is the first stage, so it also refuses a spec that
 * can never work, before anything is created.
 */
record CredentialStep(@JsonProperty("holding") CatalogParts parts) implements DatabricksStep {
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
    if (context.isNew()) {
      GrantsStep.requirePrincipals(parts.spec(), session);
    }
    checkName(session, context);
    var api = parts.in(session).storageCredentials();
    var storage = parts.storage();
    var comment = parts.spec().comment();
    var found = find(session);
    if (found.isEmpty()) {
      changes.create(
          resource(),
          () ->
              api.create(
                  new CreateStorageCredential()
                      .setName(storage.name())
                      .setAwsIamRole(storage.role())
                      .setComment(comment)
                      .setSkipValidation(true)));
      return;
    }
    var update =
        new UpdateStorageCredential()
            .setName(storage.name())
            .setAwsIamRole(storage.role())
            .setComment(Strings.nullToEmpty(comment))
            .setSkipValidation(true)
            .setForce(true);
    changes.update(resource(), storage.differences(found.get(), comment), () -> api.update(update));
  }

  private void checkName(DatabricksSession session, StepContext context) {
    var found = parts.catalog(session, context);
    var what = "Catalog " + parts.name();
    if (found.isEmpty() && context.adoption() != Adoption.NOT_ASKED && context.isNew()) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          "There is no catalog " + parts.name() + " to adopt",
          "Check spec.name, or remove spec.adopt to create it.");
    }
    if (found.filter(it -> !parts.owns(it, context)).isEmpty()) {
      return;
    }
    var properties = CatalogParts.propertiesOf(found.get().getProperties());
    var isAnothers =
        properties.containsKey(Tags.OWNER) && !parts.storage().place().owns(properties);
    if (context.adoption() == Adoption.NOT_ASKED || isAnothers) {
      throw Failure.permanent(
          Reason.NameTaken,
          what
              + " exists, and "
              + (isAnothers ? "belongs to another object" : "is not this object's"),
          "Chandler has not touched it. Declare this object again with another spec.name"
              + (isAnothers ? "." : ", or set spec.adopt."));
    }
    if (context.adoption() == Adoption.FORBIDDEN) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          "The Account does not let this namespace adopt catalog " + parts.name(),
          "List it in the Account's spec.adoptable.");
    }
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    return Storage.outputsOf(
        find(session)
            .orElseThrow(
                () ->
                    Failure.notYetVisible("Databricks does not show " + resource() + " yet")
                        .polledOften()));
  }

  @Override
  public void compareRemoval(DatabricksSession session, StepContext context, PlanBuilder changes) {
    var request =
        new DeleteStorageCredentialRequest()
            .setName(parts.storage().name())
            .setForce(parts.spec().forceDestroy());
    find(session)
        .ifPresent(
            _ ->
                changes
                    .revoking()
                    .delete(
                        resource(),
                        false,
                        () -> parts.in(session).storageCredentials().delete(request)));
  }

  private Optional<StorageCredentialInfo> find(DatabricksSession session) {
    return DatabricksSession.find(
        () -> parts.in(session).storageCredentials().get(parts.storage().name()));
  }

  private String resource() {
    return "storage credential " + parts.storage().name();
  }
}
