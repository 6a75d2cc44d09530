package dev.chandler.aws.sql.postgres;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlSession;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Undoes what has been done by hand to the attributes and memberships of a grantee's roles.
 *
 * @param roles the grantee's role, and its logins
 */
record RoleDrift(Grantee grantee, List<String> roles) {
  private record Attribute(String role, String name, String repair) {
    /** A repair that starts with NO removes a power. The others lift a restriction. */
    Impact impact() {
      return repair.endsWith(" NO" + name) ? Impact.TAKES_ACCESS_AWAY : Impact.WIDENS_ACCESS;
    }
  }

  private record Membership(
      String role,
      String member,
      @Nullable String grantor,
      boolean isPlain,
      boolean isOfAdministrator) {}

  private record Repair(Action.Difference difference, Impact impact, List<String> statements) {}

  List<SqlChange> changes(SqlSession session) {
    var repairs = Stream.concat(attributes(session), memberships(session)).toList();
    if (repairs.isEmpty()) {
      return List.of();
    }
    var statements = repairs.stream().flatMap(it -> it.statements().stream()).toList();
    return List.of(
        SqlChange.update(
                "roles of " + grantee.role(),
                repairs.stream().map(Repair::difference).toList(),
                admin -> Transaction.run(admin.server(), statements))
            .marked(repairs.stream().map(Repair::impact).collect(toSet())));
  }

  /** Only a superuser may so much as name some attributes, so each is named only if it is set. */
  private Stream<Repair> attributes(SqlSession session) {
    return session
        .rows(
            Attribute.class,
            """
            SELECT rolname AS role, name, format('ALTER ROLE %I %s', rolname, repair) AS repair
            FROM pg_roles, (VALUES (?::text)) AS g(own), LATERAL (VALUES
              ('SUPERUSER', rolsuper, 'NOSUPERUSER'),
              ('CREATEDB', rolcreatedb, 'NOCREATEDB'),
              ('CREATEROLE', rolcreaterole, 'NOCREATEROLE'),
              ('REPLICATION', rolreplication, 'NOREPLICATION'),
              ('BYPASSRLS', rolbypassrls, 'NOBYPASSRLS'),
              ('NOINHERIT', NOT rolinherit, 'INHERIT'),
              ('LOGIN', rolcanlogin AND rolname = own, 'NOLOGIN'),
              ('VALID UNTIL', rolvaliduntil < 'infinity', 'VALID UNTIL ''infinity'''),
              ('read-only sessions',
                array_to_string(rolconfig, ',') ~* '(^|,)default_transaction_read_only=(on|t|y|1)',
                'RESET default_transaction_read_only'),
              ('sessions start as itself',
                rolname <> own AND 'role=' || own <> ALL (coalesce(rolconfig, '{}')),
                format('SET role = %L', own))
            ) AS attribute(name, present, repair)
            WHERE rolname = ANY (?::name[]) AND present ORDER BY 1, 2
            """,
            grantee.role(),
            roles)
        .stream()
        .map(
            it ->
                new Repair(
                    SqlChange.difference(it.role(), it.name(), ""),
                    it.impact(),
                    List.of(it.repair())));
  }

  private Stream<Repair> memberships(SqlSession session) {
    var present =
        session.rows(
            Membership.class,
            """
            WITH ours AS (SELECT array_agg(oid) AS ids FROM pg_roles WHERE rolname = ANY (?::name[]))
            SELECT pg_get_userbyid(roleid) AS role, m.rolname AS member,
              (SELECT rolname FROM pg_roles
                WHERE oid = grantor AND NOT rolsuper AND rolname <> session_user) AS grantor,
              NOT admin_option AND pg_has_role(member, roleid, 'USAGE') AS "isPlain",
              m.rolsuper OR m.rolcreaterole AS "isOfAdministrator"
            FROM ours, pg_auth_members JOIN pg_roles m ON m.oid = member
            WHERE roleid = ANY (ids) OR member = ANY (ids) ORDER BY 1, 2
            """,
            roles);
    var missing = wanted(session);
    var repairs = new ArrayList<Repair>();
    for (var each : present) {
      var isWanted = each.isPlain() && wantsAnyOf(each);
      if (isWanted) {
        missing.remove(List.of(each.role(), each.member()));
      } else if (roles.contains(each.member()) || !isLeftAlone(each)) {
        repairs.add(revocation(session, each));
      }
    }
    for (var each : missing) {
      repairs.add(
          new Repair(
              SqlChange.difference(each.getLast(), "", "member of " + each.getFirst()),
              Impact.WIDENS_ACCESS,
              List.of(
                  "GRANT "
                      + session.name(each.getFirst())
                      + " TO "
                      + session.name(each.getLast()))));
    }
    return repairs.stream();
  }

  private List<String> parentsOfLogins() {
    return grantee.usesIam() ? List.of(grantee.role(), "rds_iam") : List.of(grantee.role());
  }

  private boolean wantsAnyOf(Membership it) {
    return parentsOfLogins().contains(it.role()) && roles.indexOf(it.member()) > 0;
  }

  /** Each role with a login that must be its member. */
  private Set<List<String>> wanted(SqlSession session) {
    var logins =
        session.texts(
            "SELECT rolname FROM pg_roles WHERE rolname = ANY (?::name[]) ORDER BY 1",
            roles.subList(1, roles.size()));
    return new LinkedHashSet<>(Lists.cartesianProduct(parentsOfLogins(), logins));
  }

  /** Administrators manage the role, and an adopted database's former owners still use it. */
  private boolean isLeftAlone(Membership it) {
    return it.isOfAdministrator()
        || (grantee.rights() == Grantee.Rights.OWN && !grantee.database().equals(grantee.role()));
  }

  private static Repair revocation(SqlSession session, Membership it) {
    var revoke = "REVOKE " + session.name(it.role()) + " FROM " + session.name(it.member());
    var grantor = it.grantor();
    return new Repair(
        SqlChange.difference(it.member(), "member of " + it.role(), ""),
        Impact.TAKES_ACCESS_AWAY,
        grantor == null
            ? List.of(revoke + " CASCADE")
            : Transaction.actingFor(
                session,
                grantor,
                List.of(revoke + " GRANTED BY " + session.name(grantor) + " CASCADE")));
  }
}
