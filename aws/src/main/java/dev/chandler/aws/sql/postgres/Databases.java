package dev.chandler.aws.sql.postgres;

import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlSession;
import dev.chandler.core.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Creates a database, and keeps it its owner's. */
record Databases(Grantee owner) {
  /** The comment on each role that holds an object's rights. */
  static final String ROLE_COMMENT = "Holds the rights of logins that Chandler manages";

  /** What PostgreSQL sets a database's connection limit to while it drops the database. */
  private static final int BEING_DROPPED = -2;

  private record Found(String owner, boolean isOpen, boolean isUsable) {}

  static boolean takesConnections(SqlSession session, String database) {
    return session.any(
        "SELECT 1 FROM pg_database WHERE datname = ? AND datallowconn AND datconnlimit <> ?",
        database,
        BEING_DROPPED);
  }

  /**
   * Whether a database's owner has made nothing in it. An extension's objects do not count, and may
   * be the administrator's.
   */
  static boolean isUnused(SqlSession session, String database) {
    return !session.any(
        """
        SELECT 1 FROM pg_database d JOIN pg_shdepend ON dbid = d.oid
        WHERE datname = ? AND datconnlimit <> ? AND deptype = 'o' AND refobjid = datdba
          AND classid NOT IN ('pg_extension'::regclass, 'pg_default_acl'::regclass)
        LIMIT 1
        """,
        database,
        BEING_DROPPED);
  }

  /** The statements that create the role which holds an object's rights. */
  static List<String> creatingRole(SqlSession session, String role) {
    var name = session.name(role);
    return List.of(
        "CREATE ROLE " + name + " NOLOGIN",
        "COMMENT ON ROLE " + name + " IS " + session.literal(ROLE_COMMENT));
  }

  List<SqlChange> changes(SqlAdmin admin, boolean adopts) {
    var session = admin.server();
    var changes = new ArrayList<>(role(session).stream().toList());
    var found =
        session
            .rows(
                Found.class,
                """
                SELECT pg_get_userbyid(datdba) AS owner, datallowconn AS "isOpen",
                  has_database_privilege(datdba, oid, 'CONNECT') AS "isUsable"
                FROM pg_database WHERE datname = ?
                """,
                owner.database())
            .stream()
            .findFirst();
    if (found.isEmpty()) {
      changes.add(SqlChange.of(Action.Verb.CREATE, "database " + owner.database(), this::create));
    } else if (adopts) {
      changes.add(new Handover(owner).ofAdoption(session));
    } else {
      repair(found.get()).ifPresent(changes::add);
      if (changes.isEmpty() && !owner.database().equals(owner.role())) {
        new Handover(owner).ofLaterObjects(admin).ifPresent(changes::add);
      }
    }
    return changes;
  }

  /**
   * Creates the owner's role, and makes the administrator a member. Since PostgreSQL 16 that does
   * not follow from creating a role, and it is needed to give the role a database or to grant for
   * it.
   */
  private Optional<SqlChange> role(SqlSession session) {
    var isMember =
        session.texts(
            "SELECT pg_has_role(oid, 'USAGE') FROM pg_roles WHERE rolname = ?", owner.role());
    if (isMember.contains("true")) {
      return Optional.empty();
    }
    var statements =
        new ArrayList<>(
            isMember.isEmpty() ? creatingRole(session, owner.role()) : List.<String>of());
    statements.add("GRANT " + session.name(owner.role()) + " TO SESSION_USER");
    return Optional.of(
        SqlChange.of(
            isMember.isEmpty() ? Action.Verb.CREATE : Action.Verb.UPDATE,
            "role " + owner.role(),
            admin -> Transaction.run(admin.server(), statements)));
  }

  /**
   * A new database is open to every login, so it takes no connection until that has been changed.
   * Unlike template1, template0 has no session that could block the copy.
   */
  private void create(SqlAdmin admin) {
    var session = admin.server();
    session.execute(
        "CREATE DATABASE %s OWNER %s TEMPLATE template0 ALLOW_CONNECTIONS false"
            .formatted(session.name(owner.database()), session.name(owner.role())));
    session.execute(String.join(";", opening(session)));
  }

  private List<String> opening(SqlSession session) {
    var database = session.name(owner.database());
    return List.of(
        "REVOKE CONNECT, TEMPORARY ON DATABASE " + database + " FROM PUBLIC",
        "GRANT ALL ON DATABASE " + database + " TO " + session.name(owner.role()),
        "ALTER DATABASE " + database + " ALLOW_CONNECTIONS true");
  }

  private Optional<SqlChange> repair(Found found) {
    var differences = new ArrayList<Action.Difference>();
    if (!found.owner().equals(owner.role())) {
      differences.add(SqlChange.difference("owner", found.owner(), owner.role()));
    }
    if (!found.isOpen() || !found.isUsable()) {
      differences.add(SqlChange.difference("connections", "refused", "allowed"));
    }
    return Optional.of(
            SqlChange.ofPrivileges(
                "database " + owner.database(),
                differences,
                admin -> {
                  var session = admin.server();
                  var statements = new ArrayList<String>();
                  statements.add(
                      "ALTER DATABASE %s OWNER TO %s"
                          .formatted(session.name(owner.database()), session.name(owner.role())));
                  statements.addAll(opening(session));
                  Transaction.run(
                      session, Transaction.actingFor(session, found.owner(), statements));
                }))
        .filter(_ -> !differences.isEmpty());
  }
}
