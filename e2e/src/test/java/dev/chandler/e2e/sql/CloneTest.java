package dev.chandler.e2e.sql;

import static dev.chandler.e2e.rig.Rig.eventually;
import static dev.chandler.e2e.sql.Tenant.DATABASE;
import static dev.chandler.e2e.sql.Tenant.FILL;
import static dev.chandler.e2e.sql.Tenant.READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.DatabaseSpec.Engine;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Clients;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CloneTest {
  @Test
  void aPostgresCopyIsWhatPgDumpWouldMakeWhileTheOriginalIsInUse(Team team) throws Exception {
    var tenant = new Tenant(team, Engine.postgres);
    var original = tenant.database("a", "extensions: [pg_stat_statements]");
    var psql = Rig.TOOLS.resolve("bin/psql").toString();
    team.rig()
        .run(
            script("postgres.sql"),
            List.of(psql, "--set=ON_ERROR_STOP=1", original.secret().get("uri")))
        .ok();

    Clients copy;
    try (var busy = original.connect();
        var statement = busy.createStatement()) {
      statement.execute("begin; insert into log values ('not committed')");
      copy = tenant.database("b", "cloneOf: a, extensions: [citext, pg_stat_statements]");
      assertThat(busy.isValid(5)).isTrue();
    }

    assertThat(dump(team, copy))
        .contains("fathoms", "ATTACH PARTITION", "CREATE POLICY")
        .containsExactlyInAnyOrderElementsOf(dump(team, original));
    assertThat(copy.sql("show search_path")).isEqualTo("public, \"Odd Schema\"");
    assertThat(copy.sql("select count(*) from totals")).isEqualTo("1");
    copy.sql("insert into orders (customer, mood) values (40, 'ok')", "drop table events");
    assertThat(original.sql("select count(*) from events")).isEqualTo("2");
  }

  /** The lines of a dump, in words as well, without the random key that each has. */
  private static List<String> dump(Team team, Clients database) {
    var text =
        team.rig()
            .run(
                "",
                List.of(
                    Rig.TOOLS.resolve("bin/pg_dump").toString(),
                    "--no-owner",
                    "--no-acl",
                    database.secret().get("uri")))
            .ok()
            .replace(database.secret().get("database"), "OWNER");
    return Stream.concat(
            text.lines().filter(it -> !it.matches("\\\\(un)?restrict .*")),
            Stream.of("fathoms", "ATTACH PARTITION", "CREATE POLICY").filter(text::contains))
        .toList();
  }

  @Test
  void aMySqlCopyHasEveryValueAndDefinition(Team team) throws Exception {
    var tenant = new Tenant(team, Engine.mysql);
    var original = tenant.database("a", "");
    original.sql(script("mysql.sql").split("(?m)^--$"));

    Clients copy;
    try (var busy = original.connect();
        var statement = busy.createStatement()) {
      statement.execute("begin");
      statement.execute("insert into log values ('not committed')");
      copy = tenant.database("b", "cloneOf: a");
    }

    for (var table : List.of("kinds", "child", "log", "many")) {
      for (var statement : List.of("checksum table ", "show create table ")) {
        assertThat(second(copy, statement + table))
            .as(statement + table)
            .isEqualTo(second(original, statement + table));
      }
    }
    original.sql("delete from child");
    assertThat(copy.sql("select n from a_view")).isEqualTo("2");
    assertThat(copy.sql("call note()", "insert into child values (0)", "select count(*) from log"))
        .isEqualTo("3");
    assertThat(
            copy.sql(
                "select count(*) from information_schema.tables where table_schema = database()"))
        .isEqualTo("6");
  }

  private static String second(Clients login, String query) throws SQLException {
    try (var connection = login.connect();
        var statement = connection.createStatement();
        var rows = statement.executeQuery(query)) {
      assertThat(rows.next()).isTrue();
      return rows.getString(2);
    }
  }

  private static String script(String name) throws IOException {
    return Files.readString(Rig.CHECKOUT.resolve("e2e/src/test/resources/clone/" + name));
  }

  /** To a snapshot that is older than its rewrite, a table is empty. */
  @Test
  void aMigrationThatEndsAsTheCopyBeginsLosesNoRow(Team team) throws SQLException {
    var tenant = new Tenant(team, Engine.postgres);
    var original = tenant.database("a", "");
    original.sql(FILL);

    try (var migration = original.connect();
        var statement = migration.createStatement()) {
      statement.execute("begin; alter table t add w float default random()");
      team.declare(DATABASE, "b", tenant.spec("cloneOf: a"));
      awaitBlockedOn("t", original);
      statement.execute("commit");
    }

    team.awaitReady(DATABASE, "b");
    assertThat(tenant.owner("b").sql("select v from t where w >= 0")).isEqualTo("rope");
  }

  @Test
  void aCopyInAnotherNamespaceNeedsConsentOnlyUntilItIsMade(Team team, Team other)
      throws SQLException {
    var tenant = new Tenant(team, Engine.postgres);
    var guest = new Tenant(other, Engine.postgres);
    var original = tenant.database("a", "");
    original.sql(FILL[0], FILL[1], "create aggregate total (int) (sfunc = int4pl, stype = int)");
    other.declare(DATABASE, "copy", guest.spec("cloneOf: " + team.namespace() + "/a"));
    assertThat(other.await(DATABASE, "copy", Reason.NotShared))
        .contains("LogicalDatabase " + team.namespace() + "/a");

    tenant.database("a", "sharedWith: {}");
    assertThat(other.await(DATABASE, "copy", Reason.InvalidSpec))
        .contains("cannot copy function public.total", "pg_dump");
    assertThat(other.secretResource("copy-logicaldatabase").get()).isNull();
    original.sql("drop aggregate total (int)");
    other.reconcile(DATABASE, "copy");
    other.awaitReady(DATABASE, "copy");
    assertThat(guest.owner("copy").sql(READ)).isEqualTo("rope");

    guest.owner("copy").sql("drop table t");
    team.delete(DATABASE, "a");
    other.assertNoDrift(DATABASE, "copy");
    assertThatThrownBy(() -> guest.owner("copy").sql(READ)).hasMessageContaining("does not exist");
  }

  private static void awaitBlockedOn(String table, Clients database) {
    var waiting =
        "select count(*) from pg_locks where not granted and relation = '" + table + "'::regclass";
    eventually().until(() -> database.sql(waiting).equals("1"));
  }

  @Test
  void aMySqlCopyThatIsGivenUpHalfWayLeavesAnEmptyDatabase(Team team) throws SQLException {
    var tenant = new Tenant(team, Engine.mysql);
    tenant
        .database("a", "")
        .sql(
            FILL[0],
            FILL[1],
            "create table old (v int)",
            "create view broken as select v from old",
            "drop table old");
    team.declare(DATABASE, "b", tenant.spec("cloneOf: a"));
    team.await(DATABASE, "b", Reason.CloudRefused);

    var copy = tenant.database("b", "");

    assertThat(
            copy.sql(
                "select count(*) from information_schema.tables where table_schema = database()"))
        .isEqualTo("0");
  }
}
