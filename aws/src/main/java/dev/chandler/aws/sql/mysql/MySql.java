package dev.chandler.aws.sql.mysql;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.aws.ServerStep;
import dev.chandler.aws.sql.Dialect;
import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.Mark;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlSession;
import dev.chandler.aws.sql.WantedLogin;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** MySQL 8.0.21 and later, for an administrator without SUPER. */
public record MySql() implements Dialect {
  /** The key of a user's attribute that holds its {@link Mark}. */
  static final String ATTRIBUTE = "chandler";

  /** A user's account. It may connect from any host, since the network decides that. */
  static String account(SqlSession session, String user) {
    return session.name(user) + "@`%`";
  }

  /** MariaDB has neither second passwords nor attributes. */
  @Override
  public void checkServer(SqlAdmin admin) {
    var version = admin.server().texts("SELECT version()").getFirst();
    if (version.contains("MariaDB") || ServerStep.compareVersions(version, "8.0.21") < 0) {
      throw Failure.permanent(
          Reason.CloudRefused,
          admin.serverName() + " runs version " + version,
          "A LogicalDatabase needs MySQL 8.0.21 or later.");
    }
  }

  @Override
  public boolean isSystemDatabase(String name) {
    return name.matches("(?i)mysql|sys|information_schema|performance_schema|innodb");
  }

  @Override
  public boolean exists(SqlAdmin admin, String database) {
    return admin
        .server()
        .any("SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", database);
  }

  /** A database has no owner here, so an adoption needs nothing but the new login's grant. */
  @Override
  public List<SqlChange> database(SqlAdmin admin, Grantee owner, boolean adopts) {
    if (exists(admin, owner.database())) {
      return List.of();
    }
    return List.of(
        SqlChange.of(
            Action.Verb.CREATE,
            "database " + owner.database(),
            it ->
                it.server()
                    .execute(
                        "CREATE DATABASE IF NOT EXISTS "
                            + it.server().name(owner.database())
                            + " CHARACTER SET utf8mb4")));
  }

  /** A user can use only the databases that it has been granted. */
  @Override
  public List<SqlChange> isolation(SqlAdmin admin, Grantee owner, Consumer<String> impossible) {
    return List.of();
  }

  @Override
  public boolean isEmpty(SqlAdmin admin, String database) {
    return !admin
        .server()
        .any("SELECT 1 FROM information_schema.tables WHERE table_schema = ? LIMIT 1", database);
  }

  @Override
  public void dropDatabase(SqlAdmin admin, String database) {
    admin.server().execute("DROP DATABASE IF EXISTS " + admin.server().name(database));
  }

  @Override
  public List<String> loginNames(Grantee grantee) {
    return List.of(requireNonNullElse(grantee.adopted(), grantee.role()));
  }

  @Override
  public List<FoundLogin> logins(SqlAdmin admin, List<String> names) {
    return names.stream().flatMap(it -> logins(admin, "User = ?", it).stream()).toList();
  }

  @Override
  public List<FoundLogin> markedLogins(SqlAdmin admin) {
    return logins(
        admin, "JSON_CONTAINS_PATH(User_attributes, 'one', ?)", "$.metadata." + ATTRIBUTE);
  }

  private static List<FoundLogin> logins(SqlAdmin admin, String condition, String parameter) {
    var connected =
        ServerSession.in(admin.server()).stream()
            .filter(it -> !it.command().equals("Killed"))
            .map(ServerSession::user)
            .distinct()
            .toList();
    return admin
        .server()
        .rows(
            FoundLogin.class,
            """
            SELECT User AS name, User_attributes ->> '$.metadata.%s' AS comment,
              IF(account_locked = 'N', 'true', 'false') AS enabled,
              IF(JSON_CONTAINS(?, JSON_QUOTE(CONVERT(User USING utf8mb4))), 'true', 'false') AS hasSessions,
              IF(User_attributes -> '$.additional_password' IS NULL, 'false', 'true') AS hasOldPassword,
              IF('Y' IN (Create_user_priv, Super_priv) OR CONCAT(User, '@', Host) = CURRENT_USER(),
                'true', 'false') AS isAdministrator,
              max_user_connections AS connectionLimit
            FROM mysql.user WHERE Host = '%%' AND %s ORDER BY 1
            """
                .formatted(ATTRIBUTE, condition),
            Json.write(connected),
            parameter);
  }

  @Override
  public List<SqlChange> login(
      SqlAdmin admin, Grantee grantee, WantedLogin wanted, List<FoundLogin> found) {
    var present = found.stream().findFirst();
    var changes = new ArrayList<>(new Users(grantee, wanted).changes(present));
    changes.addAll(new Grants(grantee, wanted.name()).changes(admin.server(), present.isPresent()));
    return changes;
  }

  @Override
  public void mark(SqlAdmin admin, String login, @Nullable Mark mark) {
    var session = admin.server();
    var attributes =
        JsonNodeFactory.instance.objectNode().put(ATTRIBUTE, mark == null ? null : mark.text());
    session.execute(
        "ALTER USER " + account(session, login) + " ATTRIBUTE ?", List.of(attributes.toString()));
  }

  @Override
  public void lock(SqlAdmin admin, String login) {
    var session = admin.server();
    session.execute("ALTER USER IF EXISTS " + account(session, login) + " ACCOUNT LOCK");
    new UserSessions(session, login).end();
  }

  @Override
  public void dropLogins(
      SqlAdmin admin, String role, List<String> logins, String database, String owner) {
    for (var login : logins) {
      lock(admin, login);
      admin.server().execute("DROP USER IF EXISTS " + account(admin.server(), login));
    }
  }

  @Override
  public boolean awaitsCopy(SqlAdmin admin, String database) {
    return isEmpty(admin, database) || Copy.isUnfinished(admin.server(), database);
  }

  @Override
  public List<SqlChange> discardUnfinishedCopy(SqlAdmin admin, String database) {
    return Copy.isUnfinished(admin.server(), database)
        ? List.of(
            SqlChange.of(
                Action.Verb.DELETE,
                "unfinished copy in " + database,
                it -> Copy.discard(it.in(database))))
        : List.of();
  }

  /** A copy of the data directory has the same UUID. */
  @Override
  public String process(SqlAdmin admin) {
    return admin
        .server()
        .texts("SELECT CONCAT_WS(' ', @@server_uuid, @@hostname, @@datadir)")
        .getFirst();
  }

  @Override
  public void checkCopyable(SqlSession original) {
    Copy.check(original);
  }

  @Override
  public void copy(SqlSession original, SqlSession target) {
    new Copy(original, target).run();
  }
}
