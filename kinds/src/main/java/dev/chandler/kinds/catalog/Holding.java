package dev.chandler.kinds.catalog;

import static java.util.Objects.requireNonNullElse;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.service.catalog.CatalogInfo;
import com.google.common.base.Strings;
import dev.chandler.api.CatalogSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Reason;
import dev.chandler.kinds.databricks.Login;
import dev.chandler.kinds.databricks.Session;
import dev.chandler.kinds.databricks.Storage;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One Catalog's parts, and where they are.
 *
 * @param name the catalog's
 * @param storage its bucket, role, credential and location, which have a derived name
 */
record Holding(CatalogSpec spec, String name, Storage storage, Login login, String host) {
  WorkspaceClient in(Session session) {
    return session.workspace(host);
  }

  /**
   * Whoever's it is.
   *
   * @throws Failure if it is there, and is hidden from Chandler, which has never made it
   */
  Optional<CatalogInfo> catalog(Session session, Job job) {
    if (isHidden(session, job)) {
      throw Failure.permanent(
          Reason.NameTaken,
          "Catalog " + name + " exists, and Chandler may not see it",
          "Declare this object again with another spec.name.");
    }
    return Session.find(() -> in(session).catalogs().get(name));
  }

  boolean isThereAndOurs(Session session, Job job) {
    return !isHidden(session, job) && catalog(session, job).filter(it -> owns(it, job)).isPresent();
  }

  private boolean isHidden(Session session, Job job) {
    if (Stream.of(CatalogStep.CREATING, CatalogStep.SEEN)
        .anyMatch(it -> job.ledger().entry().stored("catalog", it).isPresent())) {
      return false;
    }
    return session.isHidden(host, name);
  }

  /** The mark alone would not do, since a tenant with MANAGE could move it. */
  boolean owns(CatalogInfo catalog, Job job) {
    return Strings.nullToEmpty(catalog.getStorageRoot()).startsWith(storage.url() + "/")
        || (storage.place().owns(propertiesOf(catalog.getProperties()))
            && job.ledger().entry().stored("catalog", CatalogStep.SEEN).isPresent());
  }

  static Map<String, String> propertiesOf(@Nullable Map<String, String> given) {
    return requireNonNullElse(given, Map.of());
  }
}
