package dev.chandler.aws.sql.postgres;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlSession;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives a grantee exactly the privileges of its level, on what the database's owner has made and on
 * what it makes later. The owner itself needs none, and may have none on another database.
 *
 * @param roles the grantee's role, and its logins
 */
record Privileges(Grantee grantee, List<String> roles) {
  /**
   * One privilege of one role. The server has quoted each name.
   *
   * @param defaults the start of an ALTER DEFAULT PRIVILEGES statement; empty for an object that
   *     exists
   */
  private record Privilege(
      String role, String defaults, String what, String target, boolean grantable) {
    String grant() {
      return defaults + "GRANT " + what + " ON " + target + " TO " + role;
    }

    String revoke() {
      return defaults + "REVOKE " + what + " ON " + target + " FROM " + role + " CASCADE";
    }

    String describe() {
      return what + (grantable ? " WITH GRANT OPTION" : "");
    }

    String place() {
      return defaults.isEmpty() ? target : "new " + target;
    }
  }

  private record Securable(String role, String defaults, String type, String target) {}

  private record Gap(Set<Privilege> surplus, Set<Privilege> missing, List<String> strays) {}

  List<SqlChange> changes(SqlAdmin admin) {
    var resource = "privileges of " + grantee.role();
    if (!Databases.takesConnections(admin.server(), grantee.database())) {
      return isOwner()
          ? List.of()
          : List.of(
              SqlChange.of(Action.Verb.CREATE, resource, this::apply).marked(Impact.WIDENS_ACCESS));
    }
    var gap = gap(session(admin));
    var differences =
        Streams.concat(
                gap.surplus().stream()
                    .map(it -> SqlChange.difference(it.place(), it.describe(), "")),
                gap.strays().stream().map(it -> SqlChange.difference("owner", it, grantee.owner())),
                gap.missing().stream()
                    .map(it -> SqlChange.difference(it.place(), "", it.describe())))
            .toList();
    return differences.isEmpty()
        ? List.of()
        : List.of(SqlChange.ofPrivileges(resource, differences, this::apply));
  }

  private boolean isOwner() {
    return grantee.rights() == Grantee.Rights.OWN;
  }

  /** The shared catalogs show whether an owner's logins have anything in the database at all. */
  private SqlSession session(SqlAdmin admin) {
    var needsDatabase =
        !isOwner()
            || admin
                .server()
                .any(
                    """
                    SELECT 1 FROM pg_shdepend JOIN pg_roles r ON r.oid = refobjid
                    WHERE refclassid = 'pg_authid'::regclass AND rolname = ANY (?::name[]) AND dbid <> 0
                    """,
                    roles.subList(1, roles.size()));
    return needsDatabase ? admin.in(grantee.database()) : admin.server();
  }

  /** The second pass covers a table that was made while the first set the default privileges. */
  private void apply(SqlAdmin admin) {
    var session = session(admin);
    for (int pass = 0; pass < 2; pass++) {
      var gap = gap(session);
      var statements = new ArrayList<String>();
      gap.surplus().forEach(it -> statements.add(it.revoke()));
      for (var stray : gap.strays()) {
        var reassign =
            "REASSIGN OWNED BY " + session.name(stray) + " TO " + session.name(grantee.owner());
        statements.addAll(Transaction.actingFor(session, stray, List.of(reassign)));
      }
      gap.missing().forEach(it -> statements.add(it.grant()));
      if (!statements.isEmpty()) {
        session.onListedObjects(() -> Transaction.run(session, statements));
      }
    }
  }

  private Gap gap(SqlSession session) {
    var held = new LinkedHashSet<>(held(session));
    var wanted = isOwner() ? Set.<Privilege>of() : wanted(session);
    return new Gap(
        Sets.difference(held, wanted),
        Sets.difference(wanted, held),
        isOwner() ? strays(session) : List.of());
  }

  private Set<Privilege> wanted(SqlSession session) {
    var writes = grantee.rights() == Grantee.Rights.READ_WRITE;
    var byType =
        Map.of(
            "DATABASE", writes ? List.of("CONNECT", "TEMPORARY") : List.of("CONNECT"),
            "SCHEMA", List.of("USAGE"),
            "TABLE", writes ? List.of("SELECT", "INSERT", "UPDATE", "DELETE") : List.of("SELECT"),
            "SEQUENCE", writes ? List.of("SELECT", "USAGE") : List.of("SELECT"));
    var wanted = new LinkedHashSet<Privilege>();
    for (var it : securables(session)) {
      byType
          .getOrDefault(it.type(), List.of())
          .forEach(
              what ->
                  wanted.add(new Privilege(it.role(), it.defaults(), what, it.target(), false)));
    }
    return wanted;
  }

  private List<Securable> securables(SqlSession session) {
    return session.rows(
        Securable.class,
        """
        SELECT quote_ident(?) AS role, it.* FROM pg_roles o, LATERAL (
          SELECT '' AS defaults, 'DATABASE' AS type, format('DATABASE %I', current_database()) AS target
          UNION ALL
          SELECT format('ALTER DEFAULT PRIVILEGES FOR ROLE %I ', o.rolname), type, type || 'S'
          FROM unnest('{SCHEMA,TABLE,SEQUENCE}'::text[]) AS type
          UNION ALL
          SELECT '', 'SCHEMA', format('SCHEMA %I', nspname) FROM pg_namespace
          WHERE nspowner IN (o.oid, 'pg_database_owner'::regrole)
          UNION ALL
          SELECT '', type, type || ' ' || oid::regclass
          FROM pg_class, LATERAL (SELECT CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END) AS t(type)
          WHERE relowner = o.oid AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND relpersistence <> 't'
        ) AS it WHERE o.rolname = ?
        """,
        grantee.role(),
        grantee.owner());
  }

  /**
   * What the roles have been granted. An owner's rights in its own objects are not among that. A
   * user also has what everyone has, so the right of PUBLIC to write counts too, unless the
   * database was adopted and others may rely on that.
   */
  private List<Privilege> held(SqlSession session) {
    return session.rows(
        Privilege.class,
        """
        WITH ours AS (SELECT array_agg(oid) AS ids FROM pg_roles WHERE rolname = ANY (?::name[]))
        SELECT coalesce(nullif(a.grantee, 0)::regrole::text, 'PUBLIC') AS role, defaults,
          a.privilege_type || columns AS what, target, a.is_grantable AS grantable
        FROM ours, (
          SELECT '' AS defaults, '' AS columns, format('DATABASE %I', datname) AS target,
            datacl AS acl, datdba AS owner FROM pg_database
          UNION ALL SELECT '', '', format('SCHEMA %I', nspname), nspacl, nspowner FROM pg_namespace
          UNION ALL
          SELECT '', '', CASE relkind WHEN 'S' THEN 'SEQUENCE ' ELSE 'TABLE ' END || oid::regclass,
            relacl, relowner FROM pg_class WHERE relacl IS NOT NULL AND relpersistence <> 't'
          UNION ALL
          SELECT '', format(' (%I)', attname), 'TABLE ' || attrelid::regclass, attacl,
            (SELECT relowner FROM pg_class WHERE oid = attrelid)
          FROM pg_attribute WHERE attacl IS NOT NULL AND NOT attisdropped
          UNION ALL
          SELECT '', '', 'ROUTINE ' || oid::regprocedure, proacl, proowner FROM pg_proc WHERE proacl IS NOT NULL
          UNION ALL
          SELECT '', '', format('FOREIGN SERVER %I', srvname), srvacl, srvowner FROM pg_foreign_server
          UNION ALL
          SELECT 'ALTER DEFAULT PRIVILEGES FOR ROLE ' || defaclrole::regrole
              || coalesce(' IN SCHEMA ' || nullif(defaclnamespace, 0)::regnamespace, '') || ' ', '',
            CASE defaclobjtype WHEN 'r' THEN 'TABLES' WHEN 'S' THEN 'SEQUENCES' WHEN 'f' THEN 'FUNCTIONS'
              WHEN 'T' THEN 'TYPES' WHEN 'n' THEN 'SCHEMAS' ELSE 'LARGE OBJECTS' END,
            defaclacl, defaclrole FROM pg_default_acl
        ) AS it, aclexplode(acl) AS a
        WHERE (a.grantee = ANY (ids) AND a.grantee <> owner
            AND (pg_get_userbyid(a.grantee) <> ? OR starts_with(target, 'DATABASE ')))
          OR (a.grantee = 0 AND ? AND pg_get_userbyid(owner) IN (?, 'pg_database_owner')
            AND a.privilege_type NOT IN ('SELECT', 'USAGE', 'EXECUTE', 'CONNECT', 'TEMPORARY'))
        ORDER BY target, what
        """,
        roles,
        grantee.owner(),
        !isOwner() && grantee.database().equals(grantee.owner()),
        grantee.owner());
  }

  /**
   * The owner's logins that own something themselves, as after SET ROLE NONE. A user's objects are
   * never given to the owner, since a function would then run with the owner's rights.
   */
  private List<String> strays(SqlSession session) {
    return session.texts(
        """
        SELECT rolname FROM pg_roles r
        WHERE rolname = ANY (?::name[]) AND rolname <> ? AND current_database() = ? AND oid IN (
          SELECT relowner FROM pg_class WHERE relpersistence <> 't'
          UNION SELECT nspowner FROM pg_namespace
          UNION SELECT proowner FROM pg_proc WHERE pronamespace::regnamespace::text !~ '^pg_'
          UNION SELECT typowner FROM pg_type WHERE typnamespace::regnamespace::text !~ '^pg_')
        ORDER BY 1
        """,
        roles,
        grantee.owner(),
        grantee.database());
  }
}
