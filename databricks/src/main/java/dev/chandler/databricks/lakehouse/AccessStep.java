package dev.chandler.databricks.lakehouse;

import static java.util.stream.Collectors.joining;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.core.error.platform.NotFound;
import com.databricks.sdk.core.error.platform.PermissionDenied;
import com.databricks.sdk.service.catalog.UpdateAccountsMetastore;
import com.databricks.sdk.service.iam.WorkspacePermission;
import com.databricks.sdk.service.settings.DefaultNamespaceSetting;
import com.databricks.sdk.service.settings.DeleteDefaultNamespaceSettingRequest;
import com.databricks.sdk.service.settings.GetDefaultNamespaceSettingRequest;
import com.databricks.sdk.service.settings.StringMessage;
import com.databricks.sdk.service.settings.UpdateDefaultNamespaceSettingRequest;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Sets;
import dev.chandler.api.LakehouseSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Outputs;
import dev.chandler.core.StepContext;
import dev.chandler.core.StoredNames;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Principals;
import dev.chandler.databricks.Privileges;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Maintains Chandler's own privileges on the metastore, the admin group's permissions, and the
 * default catalog.
 */
record AccessStep(@JsonProperty("estate") LakehouseParts parts) implements DatabricksStep {
  /**
   * The privileges that Chandler needs to create a Catalog. They are granted to Chandler directly,
   * so they do not depend on who owns the metastore.
   */
  private static final Set<String> OWN =
      Set.of("CREATE_CATALOG", "CREATE_EXTERNAL_LOCATION", "CREATE_STORAGE_CREDENTIAL");

  /**
   * Every privilege on a metastore, listed one by one because a metastore has no ALL_PRIVILEGES.
   */
  private static final Set<String> EVERY =
      Sets.union(
          OWN,
          Set.of(
              "CREATE_CLEAN_ROOM",
              "CREATE_CONNECTION",
              "CREATE_PROVIDER",
              "CREATE_RECIPIENT",
              "CREATE_SERVICE_CREDENTIAL",
              "CREATE_SHARE",
              "MANAGE_ALLOWLIST",
              "SET_SHARE_PERMISSION",
              "USE_MARKETPLACE_ASSETS",
              "USE_PROVIDER",
              "USE_RECIPIENT",
              "USE_SHARE"));

  /**
   * The Ledger key for the groups that may have got the admin permissions. Those that the spec does
   * not name lose them.
   */
  private static final String GROUP = "group";

  /**
   * The Ledger key for the catalogs that this step may have made the default. Such a default is
   * unset when the spec no longer names one.
   */
  private static final String DEFAULT_CATALOG = "defaultCatalog";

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
    var workspace = parts.assigned(session).orElse(null);
    if (workspace == null) {
      changes
          .granting()
          .create(
              "privileges of Chandler and of group " + parts.group(), AccessStep::awaitAssignment);
      return;
    }
    var privileges = new Privileges(workspace, "metastore", parts.metastoreId(session));
    var joins = parts.joins(session);
    var mayGrant = mayGrant(session);
    if (!joins && !mayGrant) {
      takeBack(session, changes);
      return;
    }
    if (mayGrant) {
      grant(privileges, session.clientId(), OWN, Set.of(), changes);
    } else {
      grantAsAccountAdmin(privileges, session, changes);
    }
    var groups = new StoredNames(context, GROUP);
    var former =
        groups.all().stream()
            .filter(
                it -> !it.equals(parts.group()) && new Principals(session).group(it).isPresent())
            .toList();
    changes.then(() -> groups.add(Set.of(parts.group())));
    if (!joins) {
      grant(
          privileges,
          parts.group(),
          parts.spec().owner() == LakehouseSpec.Owner.Chandler ? EVERY : Set.of(),
          Set.of(),
          changes);
      former.forEach(it -> grant(privileges, it, Set.of(), EVERY, changes));
    }
    administer(session, parts.group(), true, changes);
    former.forEach(it -> administer(session, it, false, changes));
    changes.then(() -> groups.set(Set.of(parts.group())));
    compareDefault(workspace, new StoredNames(context, DEFAULT_CATALOG), changes);
  }

  private void compareDefault(WorkspaceClient workspace, StoredNames given, PlanBuilder changes) {
    var catalog = parts.spec().defaultCatalog();
    if (catalog == null) {
      given.all().forEach(it -> unsetDefault(workspace, it, changes));
      changes.then(() -> given.set(Set.of()));
    } else {
      changes.then(() -> given.add(Set.of(catalog)));
      setDefault(workspace, catalog, changes);
      changes.then(() -> given.set(Set.of(catalog)));
    }
  }

  private static void awaitAssignment() {
    throw Failure.notYetVisible("Databricks does not show the metastore's assignment yet")
        .polledOften();
  }

  /**
   * Takes back the Lakehouse's own metastore after someone has given it to another owner. The last
   * stage then transfers it to the owner in the spec.
   */
  private void takeBack(DatabricksSession session, PlanBuilder changes) {
    var metastore = parts.metastore(session).orElseThrow();
    changes
        .marking(Impact.EITHER_WAY)
        .update(
            "owner of the metastore",
            PlanBuilder.difference("owner", metastore.getOwner(), session.clientId()),
            () -> {
              parts.updateMetastore(
                  session, new UpdateAccountsMetastore().setOwner(session.clientId()));
              throw Failure.notYetVisible(
                      "Chandler has taken the metastore back, to restore its privileges")
                  .polledOften();
            });
  }

  private boolean mayGrant(DatabricksSession session) {
    return parts
        .metastore(session)
        .filter(it -> new Principals(session).areWe(it.getOwner()))
        .isPresent();
  }

  /**
   * Grants Chandler what it lacks on someone else's metastore, which an account admin may do. A
   * refusal may be a delay, so it stalls the Lakehouse only if it lasts.
   */
  private void grantAsAccountAdmin(
      Privileges privileges, DatabricksSession session, PlanBuilder changes) {
    var self = session.clientId();
    var before = privileges.of(self);
    var after = new TreeSet<>(Sets.union(before, privileges.lacking(self, OWN)));
    changes.updatePrivileges(
        "privileges of " + self + " on the metastore",
        before,
        after,
        () -> {
          try {
            privileges.change(self, before, after);
          } catch (PermissionDenied refusal) {
            var metastore = parts.metastore(session).orElseThrow();
            throw Failure.notYetVisible(
                    "Service principal "
                        + self
                        + " may not grant itself privileges on the region's metastore, "
                        + metastore.getName()
                        + ": "
                        + refusal.getMessage())
                .polledOften()
                .withFixIfItLasts(howToGrant(metastore.getOwner(), self));
          }
        });
  }

  private static String howToGrant(String owner, String self) {
    var who =
        owner.equals(MetastoreContents.SYSTEM)
            ? "The metastore has no admin, so first set one in the account console, under Catalog. Have that admin run"
            : "Have its admin, " + owner + ", run";
    return who
        + " GRANT "
        + OWN.stream().sorted().map(it -> it.replace('_', ' ')).collect(joining(", "))
        + " ON METASTORE TO `"
        + self
        + "`, and then run chandler reconcile.";
  }

  private static void grant(
      Privileges privileges,
      String principal,
      Set<String> added,
      Set<String> removed,
      PlanBuilder changes) {
    if (added.isEmpty() && removed.isEmpty()) {
      return;
    }
    var before = privileges.of(principal);
    var after = new TreeSet<>(Sets.difference(Sets.union(before, added), removed));
    changes.updatePrivileges(
        "privileges of " + principal + " on the metastore",
        before,
        after,
        () -> privileges.change(principal, before, after));
  }

  private void administer(
      DatabricksSession session, String group, boolean wanted, PlanBuilder changes) {
    var assignments = parts.assignments(session);
    var id = new Principals(session).group(group);
    var isAdmin =
        id.filter(it -> assignments.of(it).contains(WorkspacePermission.ADMIN)).isPresent();
    var resource = "group " + group + " as the workspace's admin";
    if (wanted && !isAdmin) {
      changes
          .granting()
          .create(resource, () -> assignments.assign(id.orElseThrow(), WorkspacePermission.ADMIN));
    } else if (!wanted && isAdmin) {
      changes.revoking().delete(resource, false, () -> assignments.remove(id.orElseThrow()));
    }
  }

  /** Unsets the default catalog, unless someone has changed it since Chandler set it. */
  private static void unsetDefault(WorkspaceClient workspace, String catalog, PlanBuilder changes) {
    var api = workspace.settings().DefaultNamespace();
    DatabricksSession.find(() -> api.get(new GetDefaultNamespaceSettingRequest()))
        .filter(it -> it.getNamespace() != null && catalog.equals(it.getNamespace().getValue()))
        .ifPresent(
            it ->
                changes.update(
                    "default catalog",
                    PlanBuilder.difference("name", catalog, null),
                    () ->
                        api.delete(
                            new DeleteDefaultNamespaceSettingRequest().setEtag(it.getEtag()))));
  }

  /**
   * Reads the setting. If it was never set, the result has only the etag that an update must name,
   * which comes with the 404.
   */
  private static DefaultNamespaceSetting defaultNamespace(WorkspaceClient workspace) {
    try {
      return workspace.settings().DefaultNamespace().get(new GetDefaultNamespaceSettingRequest());
    } catch (NotFound unset) {
      return new DefaultNamespaceSetting()
          .setEtag(
              unset
                  .getErrorDetails()
                  .errorInfo()
                  .map(it -> it.metadata().get("etag"))
                  .orElse(null));
    }
  }

  private static void setDefault(WorkspaceClient workspace, String catalog, PlanBuilder changes) {
    var api = workspace.settings().DefaultNamespace();
    var present = defaultNamespace(workspace);
    var setting =
        new DefaultNamespaceSetting()
            .setNamespace(new StringMessage().setValue(catalog))
            .setEtag(present.getEtag());
    changes.update(
        "default catalog",
        PlanBuilder.difference(
            "name",
            Optional.ofNullable(present.getNamespace()).map(StringMessage::getValue).orElse(""),
            catalog),
        () ->
            api.update(
                new UpdateDefaultNamespaceSettingRequest()
                    .setAllowMissing(true)
                    .setFieldMask("namespace.value")
                    .setSetting(setting)));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    var privileges =
        new Privileges(
            LakehouseParts.client(parts.requireWorkspace(session), session),
            "metastore",
            parts.metastoreId(session));
    privileges.await(session.clientId(), OWN);
    if (parts.spec().owner() == LakehouseSpec.Owner.Chandler && !parts.joins(session)) {
      privileges.await(parts.group(), EVERY);
    }
    return Outputs.NONE;
  }
}
