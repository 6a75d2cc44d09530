package dev.chandler.aws.sql.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.aws.sql.Dialect;
import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.Mark;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlSession;
import dev.chandler.aws.sql.WantedLogin;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL 15 and later, for an administrator who is no superuser. */
public record Postgres() implements Dialect {
  /**
   * Before 15, every user may create tables in the schema public, and the owner does not own it.
   */
  private static final int OLDEST = 15;

  private record Abilities(int version, boolean databases, boolean roles, boolean signals) {}

  @Override
  public void checkServer(SqlAdmin admin) {
    var it =
        admin
            .server()
            .rows(
                Abilities.class,
                """
                SELECT current_setting('server_version_num')::int / 10000 AS version,
                  rolsuper OR rolcreatedb AS databases, rolsuper OR rolcreaterole AS roles,
                  pg_has_role('pg_signal_backend', 'USAGE') AS signals
                FROM pg_roles WHERE rolname = session_user
                """)
            .getFirst();
    if (it.version() < OLDEST) {
      throw Failure.permanent(
          Reason.CloudRefused,
          admin.serverName() + " runs PostgreSQL " + it.version(),
          "A LogicalDatabase needs " + OLDEST + " or later, so upgrade the server.");
    }
    if (!it.databases() || !it.roles() || !it.signals()) {
      throw Failure.permanent(
          Reason.CloudRefused,
          admin.username() + " is not an administrator of " + admin.serverName(),
          "Give it CREATEDB, CREATEROLE and the role pg_signal_backend, and run chandler reconcile.");
    }
  }

  @Override
  public boolean isSystemDatabase(String name) {
    return Isolation.CLOUDS_OWN.contains(name) || name.matches("postgres|template[01]");
  }

  @Override
  public boolean exists(SqlAdmin admin, String database) {
    return admin.server().any("SELECT 1 FROM pg_database WHERE datname = ?", database);
  }

  @Override
  public List<SqlChange> database(SqlAdmin admin, Grantee owner, boolean adopts) {
    return new Databases(owner).changes(admin, adopts);
  }

  @Override
  public List<SqlChange> isolation(SqlAdmin admin, Grantee owner, Consumer<String> impossible) {
    return new Isolation(owner).changes(admin.server(), impossible);
  }

  @Override
  public boolean isEmpty(SqlAdmin admin, String database) {
    return !Databases.takesConnections(admin.server(), database)
        ? Databases.isUnused(admin.server(), database)
        : !admin
            .in(database)
            .any(
                """
                SELECT 1 FROM pg_class c
                WHERE oid >= 16384 AND relkind IN ('r', 'p', 'm') AND relpersistence <> 't'
                  AND NOT EXISTS (SELECT FROM pg_depend
                    WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
                UNION ALL SELECT 1 FROM pg_largeobject_metadata LIMIT 1
                """);
  }

  @Override
  public void dropDatabase(SqlAdmin admin, String database) {
    var session = admin.server();
    session.execute("DROP DATABASE IF EXISTS " + session.name(database) + " WITH (FORCE)");
  }

  @Override
  public List<String> loginNames(Grantee grantee) {
    return grantee.usesIam()
        ? List.of(grantee.role() + "_i")
        : List.of(
            requireNonNullElse(grantee.adopted(), grantee.role() + "_a"), grantee.role() + "_b");
  }

  @Override
  public List<FoundLogin> logins(SqlAdmin admin, List<String> names) {
    return logins(admin, "rolname = ANY (?::name[])", names);
  }

  @Override
  public List<FoundLogin> markedLogins(SqlAdmin admin) {
    return logins(admin, "starts_with(description, ?)", Mark.PREFIX);
  }

  private static List<FoundLogin> logins(SqlAdmin admin, String condition, Object parameter) {
    return admin
        .server()
        .rows(
            FoundLogin.class,
            """
            SELECT rolname AS name, description AS comment, rolcanlogin AS enabled,
              r.oid IN (SELECT usesysid FROM pg_stat_activity WHERE usesysid IS NOT NULL) AS "hasSessions",
              rolsuper OR rolcreaterole OR rolname = session_user
                OR EXISTS (SELECT FROM pg_shdepend
                  WHERE refclassid = 'pg_authid'::regclass AND refobjid = r.oid AND deptype = 'o') AS "isAdministrator",
              rolconnlimit AS "connectionLimit"
            FROM pg_roles r
              LEFT JOIN pg_shdescription ON objoid = r.oid AND classoid = 'pg_authid'::regclass
            WHERE %s ORDER BY 1
            """
                .formatted(condition),
            parameter);
  }

  @Override
  public List<SqlChange> login(
      SqlAdmin admin, Grantee grantee, WantedLogin wanted, List<FoundLogin> found) {
    var roles = Stream.concat(Stream.of(grantee.role()), loginNames(grantee).stream()).toList();
    var changes = new ArrayList<>(new Logins(grantee, wanted).changes(admin.server(), found));
    changes.addAll(new RoleDrift(grantee, roles).changes(admin.server()));
    changes.addAll(new Privileges(grantee, roles).changes(admin));
    return changes;
  }

  /**
   * The sessions end first too, since an open transaction that has altered the role would block
   * this.
   */
  @Override
  public void mark(SqlAdmin admin, String login, @Nullable Mark mark) {
    var session = admin.server();
    session.execute(
        "COMMENT ON ROLE "
            + session.name(login)
            + " IS "
            + (mark == null ? "NULL" : session.literal(mark.text())));
  }

  @Override
  public void lock(SqlAdmin admin, String login) {
    var session = admin.server();
    var sessions = " FROM pg_stat_activity WHERE usename = " + session.literal(login);
    session.execute(
        "SELECT pg_terminate_backend(pid)"
            + sessions
            + "; ALTER ROLE "
            + session.name(login)
            + " NOLOGIN");
    session.execute("SELECT pg_terminate_backend(pid, 2000)" + sessions);
  }

  @Override
  public void dropLogins(
      SqlAdmin admin, String role, List<String> logins, String database, String owner) {
    var all = Stream.concat(logins.stream(), Stream.of(role)).toList();
    var present =
        admin.server().texts("SELECT rolname FROM pg_roles WHERE rolname = ANY (?::name[])", all);
    logins.stream().filter(present::contains).forEach(it -> lock(admin, it));
    checkOwnNothing(admin.server(), present, database);
    revokeElsewhere(admin, present, database);
    var exists = Databases.takesConnections(admin.server(), database);
    var session = exists ? admin.in(database) : admin.server();
    var statements = new ArrayList<String>();
    for (var name : all.stream().filter(present::contains).map(session::name).toList()) {
      statements.add("GRANT " + name + " TO SESSION_USER");
      if (exists) {
        statements.add("REASSIGN OWNED BY " + name + " TO " + session.name(owner));
      }
      statements.addAll(List.of("DROP OWNED BY " + name, "DROP ROLE " + name));
    }
    Transaction.run(session, statements);
  }

  /** Any database's owner can grant something to any role, and that would block DROP ROLE. */
  private static void revokeElsewhere(SqlAdmin admin, List<String> roles, String database) {
    record Grant(String database, String role) {}
    var grants =
        admin
            .server()
            .rows(
                Grant.class,
                """
                SELECT DISTINCT datname AS database, rolname AS role FROM pg_roles r
                  JOIN pg_shdepend ON refclassid = 'pg_authid'::regclass AND refobjid = r.oid
                  JOIN pg_database d ON d.oid = dbid
                WHERE rolname = ANY (?::name[]) AND datname <> ? AND datallowconn ORDER BY 1
                """,
                roles,
                database);
    for (var grant : grants) {
      var session = admin.in(grant.database());
      var drop = List.of("DROP OWNED BY " + session.name(grant.role()));
      Transaction.run(session, Transaction.actingFor(session, grant.role(), drop));
    }
  }

  /**
   * What a user has made is not dropped with it. Nor is it given to the database's owner, since a
   * function or a view would then act with the owner's rights.
   */
  private static void checkOwnNothing(SqlSession session, List<String> roles, String database) {
    var owners =
        session.texts(
            """
            SELECT DISTINCT rolname FROM pg_roles r
              JOIN pg_shdepend ON refclassid = 'pg_authid'::regclass AND refobjid = r.oid
              LEFT JOIN pg_database d ON d.oid = dbid
            WHERE rolname = ANY (?::name[]) AND deptype = 'o' AND classid <> 'pg_default_acl'::regclass
              AND NOT (classid = 'pg_largeobject'::regclass AND datname = ?)
            """,
            roles,
            database);
    if (!owners.isEmpty()) {
      throw Failure.permanent(
          Reason.NotEmpty,
          "Role " + owners.getFirst() + " owns tables or other objects",
          "It can no longer log in. Drop those or give them to another role, and run chandler reconcile.");
    }
  }

  @Override
  public String process(SqlAdmin admin) {
    return admin.server().texts("SELECT extract(epoch FROM pg_postmaster_start_time())").getFirst();
  }

  @Override
  public void checkCopyable(SqlSession original) {
    Copy.check(original);
  }

  /** A copy is one transaction, so a database that has any of it has all of it. */
  @Override
  public boolean awaitsCopy(SqlAdmin admin, String database) {
    return Databases.isUnused(admin.server(), database);
  }

  @Override
  public List<SqlChange> discardUnfinishedCopy(SqlAdmin admin, String database) {
    return List.of();
  }

  @Override
  public void copy(SqlSession original, SqlSession target) {
    new Copy(original, target).run();
  }
}
