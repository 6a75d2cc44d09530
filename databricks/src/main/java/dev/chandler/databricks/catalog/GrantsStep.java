package dev.chandler.databricks.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chandler.api.CatalogSpec;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Problem;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Principals;
import dev.chandler.databricks.Privileges;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each listed principal exactly its listed privileges, and revokes the privileges of a
 * principal that has been removed from the list.
 *
 * @param own the grant to the Catalog's own login; null if it has none
 */
record GrantsStep(@JsonProperty("holding") CatalogParts parts, CatalogSpec.@Nullable Grant own)
    implements DatabricksStep {
  /**
   * The Ledger key for every grantee that may have been granted anything. Each is recorded before
   * its grant is made.
   */
  private static final String GRANTEES = "grantees";

  /** A principal on one securable. */
  record Grantee(String type, String name, String principal) {
    Privileges privileges(CatalogParts parts, DatabricksSession session) {
      return new Privileges(parts.in(session), type, name);
    }
  }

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
    var wanted = wanted();
    var all = new LinkedHashSet<>(recorded(context));
    all.addAll(wanted.keySet());
    changes.then(() -> context.store(GRANTEES, Json.write(all)));
    for (var grantee : all) {
      // A deleted principal has no privileges to change.
      if (isOwn(grantee) || new Principals(session).exists(grantee.principal())) {
        update(grantee, present(grantee, session), session, changes);
      }
    }
    changes.then(() -> context.store(GRANTEES, Json.write(wanted.keySet())));
    // Principals are checked only after the changes, so that a principal who has left the account
    // does not block revoking someone else's access. They are not checked at each poll, since an
    // account may make few SCIM calls.
    changes.then(() -> requirePrincipals(parts.spec(), session));
  }

  /** A grantee that loses one privilege gets its whole new set, which may replace that one. */
  @Override
  public Plan planWithdrawal(StepContext context) {
    return planOf(
        context,
        (session, changes) -> {
          for (var grantee : recorded(context)) {
            var before = present(grantee, session);
            if (!wanted().getOrDefault(grantee, Set.of()).containsAll(before)) {
              update(grantee, before, session, changes);
            }
          }
        });
  }

  private static List<Grantee> recorded(StepContext context) {
    return List.of(Json.read(context.stored(GRANTEES).orElse("[]"), Grantee[].class));
  }

  /** During planning, the catalog or schema may not exist yet. */
  private Set<String> present(Grantee grantee, DatabricksSession session) {
    return DatabricksSession.find(() -> grantee.privileges(parts, session).of(grantee.principal()))
        .orElse(Set.of());
  }

  private void update(
      Grantee grantee, Set<String> before, DatabricksSession session, PlanBuilder changes) {
    var after = wanted().getOrDefault(grantee, Set.of());
    changes.updatePrivileges(
        "privileges of " + grantee.principal() + " on " + grantee.type() + " " + grantee.name(),
        before,
        after,
        () -> grantee.privileges(parts, session).change(grantee.principal(), before, after));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    wanted()
        .forEach(
            (grantee, privileges) ->
                grantee.privileges(parts, session).await(grantee.principal(), privileges));
    return Outputs.NONE;
  }

  static void requirePrincipals(CatalogSpec spec, DatabricksSession session) {
    var seen = new HashSet<String>();
    for (int i = 0; i < spec.grants().size(); i++) {
      var name = spec.grants().get(i).principal();
      if (seen.add(name) && !new Principals(session).exists(name)) {
        throw Principals.missing(
            Problem.item("spec.grants", i) + ".principal",
            "user, group or service principal",
            name);
      }
    }
  }

  /** The Catalog's own principal is known to exist, even if a search does not find it yet. */
  private boolean isOwn(Grantee grantee) {
    return own != null && own.principal().equals(grantee.principal());
  }

  private Map<Grantee, Set<String>> wanted() {
    var wanted = new LinkedHashMap<Grantee, Set<String>>();
    for (var grant :
        Stream.concat(parts.spec().grants().stream(), Stream.ofNullable(own)).toList()) {
      var grantee =
          grant.schema() == null
              ? new Grantee("catalog", parts.name(), grant.principal())
              : new Grantee("schema", parts.name() + "." + grant.schema(), grant.principal());
      wanted.computeIfAbsent(grantee, _ -> new TreeSet<>()).addAll(grant.privileges());
    }
    return wanted;
  }
}
