package dev.chandler.databricks.catalog;

import static java.util.Objects.requireNonNullElse;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.service.catalog.CatalogInfo;
import com.google.common.base.Strings;
import dev.chandler.api.CatalogSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.Storage;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one Catalog, and where to find them.
 *
 * @param name the catalog's name in Databricks
 * @param storage the catalog's bucket, role, storage credential and external location, which share
 *     a derived name
 */
record CatalogParts(
    CatalogSpec spec,
    String name,
    Storage storage,
    DatabricksLogin login,
    String host,
    Databricks databricks) {
  WorkspaceClient in(DatabricksSession session) {
    return session.workspace(host);
  }

  long workspaceId(DatabricksSession session) {
    return DatabricksSession.each(session.account().workspaces().list())
        .filter(it -> DatabricksSession.hostOf(it.getDeploymentName()).equals(host))
        .findFirst()
        .orElseThrow(
            () ->
                Failure.notYetVisible("Databricks does not show the workspace at " + host)
                    .polledOften())
        .getWorkspaceId();
  }

  /**
   * Returns the catalog with this name, whoever owns it.
   *
   * @throws Failure if the catalog exists but is hidden from Chandler, and Chandler never created
   *     it
   */
  Optional<CatalogInfo> catalog(DatabricksSession session, StepContext context) {
    if (isHidden(session, context)) {
      throw Failure.permanent(
          Reason.NameTaken,
          "Catalog " + name + " exists, and Chandler may not see it",
          "Declare this object again with another spec.name.");
    }
    return DatabricksSession.find(() -> in(session).catalogs().get(name));
  }

  boolean isThereAndOurs(DatabricksSession session, StepContext context) {
    return !isHidden(session, context)
        && catalog(session, context).filter(it -> owns(it, context)).isPresent();
  }

  private boolean isHidden(DatabricksSession session, StepContext context) {
    if (Stream.of(CatalogStep.CREATING, CatalogRecord.SEEN)
        .anyMatch(it -> context.ledger().entry().stored("catalog", it).isPresent())) {
      return false;
    }
    return session.isHidden(host, name);
  }

  /**
   * Whether the catalog belongs to this object. The owner property alone is not enough, because a
   * tenant with MANAGE could copy it to another catalog.
   */
  boolean owns(CatalogInfo catalog, StepContext context) {
    return Strings.nullToEmpty(catalog.getStorageRoot()).startsWith(storage.url() + "/")
        || (storage.place().owns(propertiesOf(catalog.getProperties()))
            && context.ledger().entry().stored("catalog", CatalogRecord.SEEN).isPresent());
  }

  static Map<String, String> propertiesOf(@Nullable Map<String, String> given) {
    return requireNonNullElse(given, Map.of());
  }
}
