package dev.chandler.aws.sql.postgres;

import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.Mark;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlSession;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Closes the databases that every login may connect to, as PostgreSQL lets it by default. No rule
 * can keep out one login alone, so each role that Chandler did not make first gets a grant of its
 * own, and loses nothing.
 *
 * <p>Another LogicalDatabase's database is left to that object. Its owner could keep a change to it
 * waiting, and so stall every tenant.
 */
record Isolation(Grantee owner) {
  /** The databases that a cloud keeps for itself, and closes in pg_hba.conf. */
  static final List<String> CLOUDS_OWN =
      List.of("rdsadmin", "cloudsqladmin", "azure_maintenance", "azure_sys");

  private record Open(String name, String owner, boolean isOutOfReach) {}

  private record Other(String name, boolean isUser) {}

  List<SqlChange> changes(SqlSession session, Consumer<String> impossible) {
    var changes = new ArrayList<SqlChange>();
    for (var open : open(session)) {
      if (open.isOutOfReach()) {
        impossible.accept(open.name());
      } else {
        changes.add(new SqlChange(action(session, open), admin -> close(admin.server(), open)));
      }
    }
    return changes;
  }

  /**
   * If users are made in this server by other means, those that are made from now on will need a
   * grant. So the server's first LogicalDatabase waits for an approval.
   */
  private Action action(SqlSession session, Open open) {
    var needsApproval =
        others(session).stream().anyMatch(Other::isUser)
            && !session.any(
                "SELECT 1 FROM pg_shdescription WHERE description = ? LIMIT 1",
                Databases.ROLE_COMMENT);
    var after = isOurs(open) ? "its own logins" : "today's roles, but not Chandler's";
    return new Action(
            needsApproval ? Action.Verb.RESTRICT : Action.Verb.UPDATE,
            needsApproval
                ? "database " + open.name() + " to the roles that exist today"
                : "access to database " + open.name(),
            false,
            List.of(SqlChange.difference("CONNECT", "every login", after)))
        .marked(Impact.TAKES_ACCESS_AWAY);
  }

  private boolean isOurs(Open open) {
    return open.name().equals(owner.role());
  }

  /** On RDS, a member of rds_superuser may join any role that is no superuser. */
  private List<Open> open(SqlSession session) {
    return session.rows(
        Open.class,
        """
        WITH open AS MATERIALIZED (SELECT datname, datdba FROM pg_database
          WHERE datallowconn AND datconnlimit <> -2 AND datname <> ALL (?::name[])
            AND has_database_privilege('public', oid, 'CONNECT'))
        SELECT datname AS name, rolname AS owner,
          NOT pg_has_role(datdba, 'USAGE') AND (rolsuper OR NOT (
            pg_has_role(datdba, 'MEMBER WITH ADMIN OPTION')
            OR current_setting('server_version_num')::int < 160000
            OR EXISTS (SELECT FROM pg_roles
              WHERE rolname = 'rds_superuser' AND pg_has_role(oid, 'USAGE')))) AS "isOutOfReach"
        FROM open JOIN pg_roles r ON r.oid = datdba
        WHERE datname = ? OR shobj_description(datdba, 'pg_authid') IS DISTINCT FROM ?
        ORDER BY 1
        """,
        CLOUDS_OWN,
        owner.database(),
        Databases.ROLE_COMMENT);
  }

  /**
   * The roles that Chandler did not make. A group is among them, so that its later members can
   * connect too. The engine's and RDS's own groups are not, since Chandler's logins join rds_iam.
   */
  private static List<Other> others(SqlSession session) {
    return session.rows(
        Other.class,
        """
        SELECT rolname AS name, rolcanlogin AND rolname <> session_user AND rolname !~ '^rds' AS "isUser"
        FROM pg_roles r
        WHERE NOT rolsuper AND (rolcanlogin OR rolname !~ '^(pg_|rds)')
          AND NOT EXISTS (SELECT FROM pg_shdescription
            WHERE objoid = r.oid AND classoid = 'pg_authid'::regclass
              AND (starts_with(description, ?) OR description = ?))
        """,
        Mark.PREFIX,
        Databases.ROLE_COMMENT);
  }

  private void close(SqlSession session, Open open) {
    // Another object may have closed it since this change was planned.
    if (open(session).stream().noneMatch(it -> it.name().equals(open.name()))) {
      return;
    }
    var database = session.name(open.name());
    var statements = new ArrayList<String>();
    if (!isOurs(open)) {
      others(session)
          .forEach(
              it ->
                  statements.add(
                      "GRANT CONNECT ON DATABASE " + database + " TO " + session.name(it.name())));
    }
    statements.add("REVOKE CONNECT ON DATABASE " + database + " FROM PUBLIC");
    session.onListedObjects(
        () -> Transaction.run(session, Transaction.actingFor(session, open.owner(), statements)));
  }
}
