package dev.chandler.databricks.catalog;

import com.databricks.sdk.service.catalog.CreateExternalLocation;
import com.databricks.sdk.service.catalog.DeleteExternalLocationRequest;
import com.databricks.sdk.service.catalog.ExternalLocationInfo;
import com.databricks.sdk.service.catalog.UpdateExternalLocation;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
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
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Creates the external location, but only once Databricks can reach the bucket through the role.
 * File events are off, since they would need the role to manage topics, queues and the bucket's
 * notifications.
 */
record LocationStep(@JsonProperty("holding") CatalogParts parts) implements DatabricksStep {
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
    var workspace = parts.in(session);
    var storage = parts.storage();
    var comment = parts.spec().comment();
    var found = find(session).orElse(null);
    if (found == null) {
      changes.create(
          resource(),
          () -> {
            storage.validateUnused(workspace, storage.url());
            var _ =
                workspace
                    .externalLocations()
                    .create(
                        new CreateExternalLocation()
                            .setName(storage.name())
                            .setUrl(storage.url())
                            .setCredentialName(storage.name())
                            .setEnableFileEvents(false)
                            .setComment(comment));
          });
      return;
    }
    var differences =
        Stream.of(
                PlanBuilder.difference("url", found.getUrl().replaceFirst("/$", ""), storage.url()),
                PlanBuilder.difference("credential", found.getCredentialName(), storage.name()),
                PlanBuilder.difference(
                    "file events",
                    Boolean.TRUE.equals(found.getEffectiveEnableFileEvents()),
                    false),
                PlanBuilder.difference("comment", found.getComment(), comment))
            .flatMap(List::stream)
            .toList();
    var update =
        new UpdateExternalLocation()
            .setName(storage.name())
            .setUrl(storage.url())
            .setCredentialName(storage.name())
            .setEnableFileEvents(false)
            .setComment(Strings.nullToEmpty(comment))
            .setForce(true);
    changes.update(resource(), differences, () -> workspace.externalLocations().update(update));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    parts.storage().validateLocation(parts.in(session));
    return Outputs.NONE;
  }

  /**
   * Refuses the removal if others use the bucket or the role. This holds even with forceDestroy,
   * which permits destroying only this object's own data.
   */
  @Override
  public void checkRemovable(StepContext context) {
    // A deleted workspace must not block the removal of everything else.
    var users =
        using(
            context,
            session -> DatabricksSession.find(() -> otherUsers(session)).orElse(List.of()));
    if (!users.isEmpty()) {
      throw Failure.permanent(
          Reason.InUse,
          "Its bucket or its role also serves " + String.join(", ", users),
          "Nothing has been changed. Move or delete those, or set spec.deletionPolicy to Retain.");
    }
  }

  private List<String> otherUsers(DatabricksSession session) {
    var workspace = parts.in(session);
    var storage = parts.storage();
    return Stream.concat(
            Storage.catalogsIn(workspace).stream()
                .filter(
                    it ->
                        !it.getName().equals(parts.name())
                            && (it.getStorageRoot() + "/").startsWith(storage.url() + "/"))
                .map(it -> "catalog " + it.getName()),
            Storage.locationsIn(workspace).stream()
                .filter(
                    it ->
                        !it.getName().equals(storage.name())
                            && storage.name().equals(it.getCredentialName()))
                .map(it -> "external location " + it.getName()))
        .toList();
  }

  /**
   * Deletes the location, by force if the spec allows. Dropped tables still depend on the location
   * for some days.
   */
  @Override
  public void compareRemoval(DatabricksSession session, StepContext context, PlanBuilder changes) {
    var request =
        new DeleteExternalLocationRequest()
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
                        () -> parts.in(session).externalLocations().delete(request)));
  }

  private Optional<ExternalLocationInfo> find(DatabricksSession session) {
    return DatabricksSession.find(
        () -> parts.in(session).externalLocations().get(parts.storage().name()));
  }

  private String resource() {
    return "external location " + parts.storage().name();
  }
}
