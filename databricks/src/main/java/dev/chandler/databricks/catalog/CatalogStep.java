package dev.chandler.databricks.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.service.catalog.CatalogInfo;
import com.databricks.sdk.service.catalog.CreateCatalog;
import com.databricks.sdk.service.catalog.CreateSchema;
import com.databricks.sdk.service.catalog.DeleteSchemaRequest;
import com.databricks.sdk.service.catalog.SchemaInfo;
import com.databricks.sdk.service.catalog.UpdateCatalog;
import com.databricks.sdk.service.catalog.UpdateSchema;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.chandler.api.CatalogSpec;
import dev.chandler.aws.Tags;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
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
import dev.chandler.databricks.SchemaContents;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog and its schemas. Schemas and properties that the spec has never had are left alone.
 */
record CatalogStep(@JsonProperty("holding") CatalogParts parts) implements DatabricksStep {
  /** The Ledger key that is set just before the catalog is created. */
  static final String CREATING = "creating";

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
    var record = new CatalogRecord(context);
    changes.then(() -> record.begin(wanted()));
    var workspace = parts.in(session);
    var found = parts.catalog(session, context);
    var schemas =
        found.isEmpty()
            ? Map.<String, SchemaInfo>of()
            : Maps.uniqueIndex(schemas(workspace), SchemaInfo::getFullName);
    compareCatalog(found, record, workspace, context, changes);
    for (var wanted : parts.spec().schemas()) {
      // Databricks creates the schema "default" along with the catalog.
      if (found.isPresent() || !wanted.name().equals("default")) {
        compareSchema(
            wanted, Optional.ofNullable(schemas.get(fullName(wanted))), record, workspace, changes);
      }
    }
    var kept = wanted().keySet();
    schemas.values().stream()
        .filter(it -> record.mayHaveWritten(it.getFullName()) && !kept.contains(it.getFullName()))
        .forEach(it -> deleteSchema(it, workspace, changes));
    if (found.isEmpty() && kept.contains(parts.name() + ".default")) {
      changes.then(() -> awaitDefault(record));
    }
  }

  private static void awaitDefault(CatalogRecord record) {
    record.forgetSeen();
    throw Failure.notYetVisible("Databricks is making the schema default").polledOften();
  }

  private void compareCatalog(
      Optional<CatalogInfo> found,
      CatalogRecord record,
      WorkspaceClient workspace,
      StepContext context,
      PlanBuilder changes) {
    var name = parts.name();
    var resource = "catalog " + name;
    var comment = parts.spec().comment();
    var wanted = requireNonNull(wanted().get(name));
    if (found.isEmpty()) {
      var request =
          new CreateCatalog()
              .setName(name)
              .setComment(comment)
              .setProperties(wanted)
              .setStorageRoot(parts.storage().url() + "/catalog");
      changes.then(() -> context.store(CREATING, "true"));
      changes.create(resource, record.hasSeen(name), () -> workspace.catalogs().create(request));
      return;
    }
    var present = CatalogParts.propertiesOf(found.get().getProperties());
    var merged = merged(present, record.keysOf(name), wanted);
    var differences = differences(found.get().getComment(), comment, present, merged);
    Runnable update =
        () ->
            workspace
                .catalogs()
                .update(
                    new UpdateCatalog()
                        .setName(name)
                        .setComment(Strings.nullToEmpty(comment))
                        .setProperties(merged));
    if (parts.owns(found.get(), context)) {
      changes.update(resource, differences, update);
    } else if (context.adoption() == Adoption.ALLOWED) {
      changes.then(record::adopt);
      changes.add(new Action(Action.Verb.ADOPT, resource, false, differences), update);
    } else {
      throw Failure.permanent(
          Reason.NameTaken,
          "Catalog " + name + " exists, and is not this object's",
          "Declare this object again with another spec.name.");
    }
  }

  private void compareSchema(
      CatalogSpec.Schema wanted,
      Optional<SchemaInfo> found,
      CatalogRecord record,
      WorkspaceClient workspace,
      PlanBuilder changes) {
    var name = fullName(wanted);
    if (found.isEmpty()) {
      var request =
          new CreateSchema()
              .setCatalogName(parts.name())
              .setName(wanted.name())
              .setComment(wanted.comment())
              .setProperties(wanted.properties());
      changes.create(
          "schema " + name, record.hasSeen(name), () -> workspace.schemas().create(request));
      return;
    }
    var present = CatalogParts.propertiesOf(found.get().getProperties());
    var merged = merged(present, record.keysOf(name), wanted.properties());
    changes.update(
        "schema " + name,
        differences(found.get().getComment(), wanted.comment(), present, merged),
        () ->
            workspace
                .schemas()
                .update(
                    new UpdateSchema()
                        .setFullName(name)
                        .setComment(Strings.nullToEmpty(wanted.comment()))
                        .setProperties(merged)));
  }

  private void deleteSchema(SchemaInfo schema, WorkspaceClient workspace, PlanBuilder changes) {
    var contents = contents(schema, workspace);
    if (!parts.spec().forceDestroy()) {
      contents.requireNone();
    }
    contents.addTo(changes);
    var request =
        new DeleteSchemaRequest()
            .setFullName(schema.getFullName())
            .setForce(parts.spec().forceDestroy());
    changes.delete(
        "schema " + schema.getFullName(), true, () -> workspace.schemas().delete(request));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    var present = schemas(parts.in(session)).stream().map(SchemaInfo::getFullName).collect(toSet());
    for (var schema : parts.spec().schemas()) {
      if (!present.contains(fullName(schema))) {
        throw Failure.notYetVisible("Databricks does not show schema " + fullName(schema) + " yet")
            .polledOften();
      }
    }
    new CatalogRecord(context).confirm(wanted());
    return Outputs.NONE;
  }

  private static Contents contents(SchemaInfo schema, WorkspaceClient workspace) {
    return new Contents(
        "Schema " + schema.getFullName(), new SchemaContents(workspace, schema).all());
  }

  /** Plans the removal and discards the plan, because planning fails if a schema is not empty. */
  @Override
  public void checkRemovable(StepContext context) {
    planRemoval(context).close();
  }

  @Override
  public void compareRemoval(DatabricksSession session, StepContext context, PlanBuilder changes) {
    var workspace = parts.in(session);
    if (parts.isThereAndOurs(session, context)) {
      schemas(workspace).forEach(it -> deleteSchema(it, workspace, changes));
      changes.delete(
          "catalog " + parts.name(), true, () -> workspace.catalogs().delete(parts.name()));
    }
  }

  /** The properties of the catalog and of each schema, by full name. */
  private Map<String, Map<String, String>> wanted() {
    var own = new TreeMap<>(parts.spec().properties());
    own.put(Tags.OWNER, parts.storage().place().owner());
    var all = new TreeMap<String, Map<String, String>>(Map.of(parts.name(), own));
    parts.spec().schemas().forEach(it -> all.put(fullName(it), it.properties()));
    return all;
  }

  private List<SchemaInfo> schemas(WorkspaceClient workspace) {
    return SchemaContents.schemasOf(workspace, parts.name());
  }

  private String fullName(CatalogSpec.Schema schema) {
    return parts.name() + "." + schema.name();
  }

  /**
   * Merges the wanted properties with those that others have set, because an update replaces all
   * properties.
   */
  private static Map<String, String> merged(
      Map<String, String> present, Set<String> givenBefore, Map<String, String> wanted) {
    var merged = new TreeMap<>(present);
    merged.keySet().removeAll(givenBefore);
    merged.putAll(wanted);
    return merged;
  }

  private static List<Action.Difference> differences(
      @Nullable String comment,
      @Nullable String wanted,
      Map<String, String> present,
      Map<String, String> merged) {
    return Stream.concat(
            PlanBuilder.difference("comment", comment, wanted).stream(),
            PlanBuilder.difference("properties", present, merged).stream())
        .toList();
  }
}
