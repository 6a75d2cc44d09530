package dev.chandler.kinds.catalog;

import com.databricks.sdk.service.catalog.CreateExternalLocation;
import com.databricks.sdk.service.catalog.DeleteExternalLocationRequest;
import com.databricks.sdk.service.catalog.ExternalLocationInfo;
import com.databricks.sdk.service.catalog.UpdateExternalLocation;
import com.google.common.base.Strings;
import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.kinds.databricks.Changes;
import dev.chandler.kinds.databricks.DatabricksStep;
import dev.chandler.kinds.databricks.Login;
import dev.chandler.kinds.databricks.Session;
import dev.chandler.kinds.databricks.Storage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The external location, which is made only once Databricks is seen to reach the bucket through the
 * role.
 */
record LocationStep(Holding holding) implements DatabricksStep {
  @Override
  public Login login() {
    return holding.login();
  }

  @Override
  public void compare(Session session, Job job, Changes changes) {
    var workspace = holding.in(session);
    var storage = holding.storage();
    var comment = holding.spec().comment();
    var found = find(session).orElse(null);
    if (found == null) {
      changes.create(
          resource(),
          () -> {
            storage.validate(workspace, storage.url());
            var _ =
                workspace
                    .externalLocations()
                    .create(
                        new CreateExternalLocation()
                            .setName(storage.name())
                            .setUrl(storage.url())
                            .setCredentialName(storage.name())
                            .setComment(comment));
          });
      return;
    }
    var differences =
        Stream.of(
                Changes.difference("url", found.getUrl().replaceFirst("/$", ""), storage.url()),
                Changes.difference("credential", found.getCredentialName(), storage.name()),
                Changes.difference("comment", found.getComment(), comment))
            .flatMap(List::stream)
            .toList();
    var update =
        new UpdateExternalLocation()
            .setName(storage.name())
            .setUrl(storage.url())
            .setCredentialName(storage.name())
            .setComment(Strings.nullToEmpty(comment))
            .setForce(true);
    changes.update(resource(), differences, () -> workspace.externalLocations().update(update));
  }

  @Override
  public Outputs confirm(Session session, Job job) {
    holding.storage().validate(holding.in(session), holding.storage().url());
    return Outputs.NONE;
  }

  /** Even with forceDestroy, which is leave to destroy only what is this object's. */
  @Override
  public void checkRemovable(Job job) {
    // A workspace that has gone must not keep the rest from going.
    var users = using(job, session -> Session.find(() -> otherUsers(session)).orElse(List.of()));
    if (!users.isEmpty()) {
      throw Failure.permanent(
          Reason.InUse,
          "Its bucket or its role also serves " + String.join(", ", users),
          "Nothing has been changed. Move or delete those, or set spec.deletionPolicy to Retain.");
    }
  }

  private List<String> otherUsers(Session session) {
    var workspace = holding.in(session);
    var storage = holding.storage();
    return Stream.concat(
            Storage.catalogsIn(workspace).stream()
                .filter(
                    it ->
                        !it.getName().equals(holding.name())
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

  /** Tables that were dropped depend on it for some days more. */
  @Override
  public void compareRemoval(Session session, Job job, Changes changes) {
    var request =
        new DeleteExternalLocationRequest()
            .setName(holding.storage().name())
            .setForce(holding.spec().forceDestroy());
    find(session)
        .ifPresent(
            _ ->
                changes.delete(
                    resource(),
                    false,
                    () -> holding.in(session).externalLocations().delete(request)));
  }

  private Optional<ExternalLocationInfo> find(Session session) {
    return Session.find(
        () -> holding.in(session).externalLocations().get(holding.storage().name()));
  }

  private String resource() {
    return "external location " + holding.storage().name();
  }
}
