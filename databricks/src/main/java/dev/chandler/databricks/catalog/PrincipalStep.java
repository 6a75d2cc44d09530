package dev.chandler.databricks.catalog;

import com.databricks.sdk.service.iam.AccountServicePrincipal;
import com.databricks.sdk.service.iam.CreateAccountServicePrincipalRequest;
import com.databricks.sdk.service.iam.WorkspacePermission;
import com.google.common.base.Ascii;
import dev.chandler.api.CatalogSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Principals;
import dev.chandler.databricks.WorkspaceAssignments;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates the Catalog's service principal, and lets it enter the workspace.
 *
 * <p>Each level has a principal of its own, because a principal may write to whatever it has
 * created, whatever its grants are. A principal stays when the level changes, because it may own
 * tables, and a view stops working when its owner is deleted.
 */
record PrincipalStep(CatalogParts parts, CatalogSpec.Login level) implements DatabricksStep {
  static final String STAGE = "principal";

  private static final List<CatalogSpec.Login> LEVELS =
      List.of(CatalogSpec.Login.ReadWrite, CatalogSpec.Login.Read);

  /**
   * The step's outputs, which are absent if there is no login.
   *
   * @param principalId the id in SCIM and in the account's routes
   * @param clientId the application id, by which the principal logs in and is granted privileges
   */
  record Found(@Nullable String principalId, @Nullable String clientId) {}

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
    if (level == CatalogSpec.Login.None) {
      return;
    }
    var assignments = new WorkspaceAssignments(session, parts.workspaceId(session));
    var found = find(session, context);
    if (found.isEmpty()) {
      var request =
          new CreateAccountServicePrincipalRequest().setDisplayName(name()).setActive(true);
      changes.create(
          resource(),
          () ->
              context.store(
                  key(level), session.account().servicePrincipalsV2().create(request).getId()));
    } else {
      changes.then(() -> context.store(key(level), found.get().getId()));
    }
    if (found.filter(it -> !assignments.of(it.getId()).isEmpty()).isEmpty()) {
      changes
          .granting()
          .create(
              "assignment of " + resource() + " to the workspace",
              () ->
                  assignments.assign(
                      context.stored(key(level)).orElseThrow(), WorkspacePermission.USER));
    }
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    if (level == CatalogSpec.Login.None) {
      return Outputs.NONE;
    }
    var principal =
        find(session, context)
            .orElseThrow(
                () ->
                    Failure.notYetVisible("Databricks does not show " + resource() + " yet")
                        .polledOften());
    return Outputs.of(new Found(principal.getId(), principal.getApplicationId()));
  }

  @Override
  public void compareRemoval(DatabricksSession session, StepContext context, PlanBuilder changes) {
    LEVELS.forEach(it -> new PrincipalStep(parts, it).delete(session, context, changes));
  }

  /** The ids of the principals of every level that the Catalog has had. */
  static Stream<String> storedIds(LedgerEntry entry) {
    return LEVELS.stream().flatMap(it -> entry.stored(STAGE, key(it)).stream());
  }

  /** The Ledger key for a principal's id. Its display name alone could match a second principal. */
  private static String key(CatalogSpec.Login level) {
    return "id" + level;
  }

  /**
   * Its secrets, grants and assignment are deleted with it. A create whose reply was lost may have
   * left a second principal of the same name.
   */
  private void delete(DatabricksSession session, StepContext context, PlanBuilder changes) {
    Stream.concat(
            find(session, context).stream(),
            new Principals(session).servicePrincipalsNamed(name()).stream())
        .map(AccountServicePrincipal::getId)
        .distinct()
        .forEach(
            id ->
                changes
                    .revoking()
                    .delete(
                        resource(),
                        false,
                        () -> session.account().servicePrincipalsV2().delete(id)));
  }

  private Optional<AccountServicePrincipal> find(DatabricksSession session, StepContext context) {
    return context
        .stored(key(level))
        .flatMap(
            id -> DatabricksSession.find(() -> session.account().servicePrincipalsV2().get(id)))
        .or(() -> new Principals(session).servicePrincipalsNamed(name()).stream().findFirst());
  }

  /** A principal is found by this name, so it must not be one that a team might give its own. */
  private String name() {
    return "chandler-" + Ascii.toLowerCase(level.name()) + "-login-" + parts.storage().name();
  }

  private String resource() {
    return "service principal " + name();
  }
}
