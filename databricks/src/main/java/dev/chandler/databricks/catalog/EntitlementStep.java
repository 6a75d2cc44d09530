package dev.chandler.databricks.catalog;

import com.databricks.sdk.service.iam.Patch;
import com.databricks.sdk.service.iam.PatchOp;
import com.databricks.sdk.service.iam.PatchSchema;
import com.databricks.sdk.service.iam.PatchServicePrincipalRequest;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import java.util.List;
import java.util.Map;

/**
 * Entitles the Catalog's service principal to Databricks SQL. A workspace refuses every API to a
 * principal with no entitlement, and this is the least of them. Entitlements that others add stay,
 * as do those of the workspace's group {@code users}.
 */
record EntitlementStep(CatalogParts parts, PrincipalStep.Found principal)
    implements DatabricksStep {
  private static final String SQL = "databricks-sql-access";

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
    var id = principal.principalId();
    if (id == null) {
      return;
    }
    var api = parts.in(session).servicePrincipalsV2();
    var isEntitled =
        DatabricksSession.find(() -> api.get(id)).stream()
            .flatMap(it -> DatabricksSession.each(it.getEntitlements()))
            .anyMatch(it -> SQL.equals(it.getValue()));
    if (!isEntitled) {
      var add =
          new Patch()
              .setOp(PatchOp.ADD)
              .setPath("entitlements")
              .setValue(List.of(Map.of("value", SQL)));
      changes
          .granting()
          .create(
              "entitlement " + SQL + " of its service principal",
              () ->
                  api.patch(
                      new PatchServicePrincipalRequest()
                          .setId(id)
                          .setSchemas(
                              List.of(PatchSchema.URN_IETF_PARAMS_SCIM_API_MESSAGES_2_0_PATCH_OP))
                          .setOperations(List.of(add))));
    }
  }
}
