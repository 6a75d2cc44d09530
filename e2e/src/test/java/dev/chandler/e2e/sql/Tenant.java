package dev.chandler.e2e.sql;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import dev.chandler.api.DatabaseSpec.Engine;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Clients;
import dev.chandler.e2e.rig.Team;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.function.Executable;

/** A team with databases in a server that the platform team shares with it. */
record Tenant(Team team, Engine engine) {
  static final String DATABASE = "LogicalDatabase";
  static final String USER = "DatabaseUser";

  static final String[] FILL = {"create table t (v varchar(9))", "insert into t values ('rope')"};
  static final String READ = "select v from t";

  /** A spec on the shared server, with further fields. */
  String spec(String fields) {
    return "{server: %s, %s}".formatted(team.rig().sharedServer(engine), fields);
  }

  /** Provisions a LogicalDatabase, and returns its owner's login. */
  Clients database(String name, String fields) {
    team.provision(DATABASE, name, spec(fields));
    return owner(name);
  }

  Clients owner(String name) {
    return team.clients(name + "-logicaldatabase");
  }

  /** Provisions a DatabaseUser, and returns its login. */
  Clients user(String name, String fields) {
    team.provision(USER, name, "{" + fields + "}");
    return team.clients(name + "-databaseuser");
  }

  Clients master() {
    return new Team(team.rig(), "platform").clients(engine + "-database");
  }

  boolean isPostgres() {
    return engine == Engine.postgres;
  }

  void setShared(boolean whether) {
    label(team, "unshared", whether ? null : "yes");
  }

  /** Sets a namespace's label, or removes it. */
  static void label(Team team, String key, String value) {
    team.rig()
        .kube()
        .namespaces()
        .withName(team.namespace())
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"metadata\": {\"labels\": {\"%s\": %s}}}"
                .formatted(key, value == null ? "null" : Json.write(value)));
  }

  boolean exists(String database) throws SQLException {
    return !master()
        .sql(
            isPostgres()
                ? "select 1 from pg_database where datname = '" + database + "'"
                : "select 1 from information_schema.schemata where schema_name = '"
                    + database
                    + "'")
        .isEmpty();
  }

  /** The names of the server's users that start with this team's prefix. */
  String users() throws SQLException {
    var start = "'" + team.namespace() + "\\_%'";
    return Strings.nullToEmpty(
        master()
            .sql(
                isPostgres()
                    ? "select string_agg(rolname, ' ') from pg_roles where rolname like " + start
                    : "select group_concat(user) from mysql.user where user like " + start));
  }

  /** RDS's procedure for ending a MySQL session fails while any statement has an emoji. */
  void whileAStatementHasAnEmoji(Clients owner, Executable work) throws Throwable {
    var lock = "'" + team.namespace() + "'";
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      var _ =
          threads.submit(
              () -> owner.sql("select get_lock(" + lock + ", 0), sleep(300), '\uD83E\uDEA2'"));
      var id =
          eventually()
              .until(
                  () -> owner.sql("select coalesce(is_used_lock(" + lock + "), 0)"),
                  it -> !it.equals("0"));
      try {
        work.execute();
      } finally {
        owner.sql("kill query " + id);
      }
    }
  }

  static void assertDenied(Clients login, String... statements) {
    assertThatThrownBy(() -> login.sql(statements))
        .isInstanceOf(SQLException.class)
        .hasMessageFindingMatch("(?i)denied|must be owner");
  }

  static void assertCannotLogIn(Clients login) {
    assertThatThrownBy(() -> login.sql("select 1"))
        .hasMessageFindingMatch("authentication failed|not permitted to log in|Access denied");
  }
}
