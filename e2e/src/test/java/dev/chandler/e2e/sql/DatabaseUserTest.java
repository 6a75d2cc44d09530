package dev.chandler.e2e.sql;

import static dev.chandler.e2e.rig.Rig.eventually;
import static dev.chandler.e2e.sql.Tenant.DATABASE;
import static dev.chandler.e2e.sql.Tenant.FILL;
import static dev.chandler.e2e.sql.Tenant.READ;
import static dev.chandler.e2e.sql.Tenant.USER;
import static dev.chandler.e2e.sql.Tenant.assertCannotLogIn;
import static dev.chandler.e2e.sql.Tenant.assertDenied;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.DatabaseSpec.Engine;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DatabaseUserTest {
  @ParameterizedTest
  @EnumSource
  void eachLevelCoversLaterTablesAndNothingMore(Engine engine, Team team) throws SQLException {
    var tenant = new Tenant(team, engine);
    var owner = tenant.database("a", "");
    owner.sql(FILL);
    var reader = tenant.user("r", "database: a");
    var writer = tenant.user("w", "database: a, level: ReadWrite");
    var later = tenant.isPostgres() ? "more.later" : "later";
    owner.sql(
        tenant.isPostgres() ? "create schema more" : "do 1",
        "create table " + later + " (id serial, v int)");

    writer.sql(
        "insert into " + later + " (v) values (1)",
        "update " + later + " set v = 40",
        "delete from t where v = ''");
    assertThat(List.of(reader.sql(READ), reader.sql("select v from " + later)))
        .containsExactly("rope", "40");
    assertDenied(reader, "delete from " + later);
    for (var user : List.of(reader, writer)) {
      assertDenied(user, "create table own (v int)");
      assertDenied(user, "drop table t");
      assertDenied(user.in("app"), "select 1");
    }
    team.assertNoDrift(USER, "r");
    team.assertNoDrift(USER, "w");

    // A lower level does not wait for the rest of an edit, and reaches an open session.
    try (var session = writer.connect();
        var statement = session.createStatement()) {
      team.declare(USER, "w", "{database: a, level: Read, connectionLimit: 101}");
      eventually()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> statement.execute("delete from t where v = ''"))
                      .isInstanceOf(SQLException.class));
    }
    eventually().untilAsserted(() -> assertDenied(writer, "delete from t where v = ''"));

    team.delete(USER, "w");
    team.delete(USER, "r");
    assertCannotLogIn(reader);
    assertThat(tenant.users()).doesNotContain("_r_", "_w_");
    assertThat(owner.sql(READ)).isEqualTo("rope");
  }

  @ParameterizedTest
  @EnumSource
  void whatIsGrantedOrRevokedByHandIsPutBack(Engine engine, Team team) throws SQLException {
    var tenant = new Tenant(team, engine);
    var owner = tenant.database("a", "");
    var other = tenant.database("b", "");
    owner.sql(
        FILL[0],
        FILL[1],
        "create table "
            + (tenant.isPostgres() ? "\"odd ' \"\" ?; name\"" : "`odd ' `` ON TO name`")
            + " (v int)");
    var reader = tenant.user("r", "database: a");
    var login = reader.secret().get("username");
    var role = team.status(USER, "r").name();
    var a = owner.secret().get("database");
    var b = other.secret().get("database");
    var master = tenant.master().at(owner);

    if (tenant.isPostgres()) {
      master.sql(
          "grant insert on all tables in schema public to " + login,
          "grant update (v) on t to " + role + " with grant option",
          "revoke select on t from " + role,
          "grant create on schema public to public, " + role,
          "grant delete on t to public",
          "alter default privileges for role "
              + a
              + " in schema public grant delete on tables to "
              + role,
          "grant connect on database " + b + " to " + login,
          "grant pg_monitor, " + b + " to " + login,
          "alter role " + login + " createdb connection limit -1 valid until '2999-01-01'");
      reader.sql(
          "create function wipe() returns void language sql security definer as 'delete from t'");
    } else {
      master.sql(
          "grant insert on `odd ' `` ON TO name` to " + login,
          "grant insert, update (v) on t to " + login + " with grant option",
          "revoke select on `" + a.replace("_", "\\_") + "`.* from " + login,
          "grant select on " + b + ".* to " + login,
          "grant process on *.* to " + login,
          "create role " + a + "_x",
          "grant " + a + "_x to " + login,
          "alter user " + login + " with max_user_connections 0");
    }
    assertThat(reader.at(other).sql("select 1")).isEqualTo("1");
    reader.sql("update t set v = 'rope'");

    team.reconcile(USER, "r");

    assertThat(team.await(USER, "r", Reason.Proven)).doesNotContain("came back");
    assertThat(team.events("r")).anyMatch(it -> it.contains("Drifted") && it.contains("INSERT"));
    assertThat(reader.sql(READ)).isEqualTo("rope");
    assertDenied(reader.at(other), "select 1");
    owner.sql("create table later (v int)");
    for (var statement :
        List.of(
            FILL[1],
            "update t set v = ''",
            "delete from later",
            "create table more (v int)",
            "create database more")) {
      assertDenied(reader, statement);
    }
    if (tenant.isPostgres()) {
      assertDenied(reader, "select wipe()");
      assertThat(reader.sql("select pg_has_role(session_user, 'pg_monitor', 'member')"))
          .isEqualTo("f");
      team.object(USER, "r").delete();
      assertThat(team.await(USER, "r", Reason.NotEmpty)).contains(role + " owns");
      assertCannotLogIn(reader);
    } else {
      assertThat(
              master.sql("select count(*) from mysql.role_edges where to_user = '" + login + "'"))
          .isEqualTo("0");
    }
  }

  @Test
  void anotherNamespaceMayOnlyReadAndOnlyWhileItIsSelected(Team team, Team other)
      throws SQLException {
    var tenant = new Tenant(team, Engine.postgres);
    var guest = new Tenant(other, Engine.postgres);
    var database = "database: " + team.namespace() + "/a";
    var sharing =
        "sharedWith: {matchLabels: {kubernetes.io/metadata.name: " + other.namespace() + "}}";
    tenant.database("a", "").sql(FILL);
    other.declare(USER, "r", "{" + database + "}");
    other.await(USER, "r", Reason.NotShared);

    tenant.database("a", sharing);
    var reader = guest.user("r", database);
    var retained = guest.user("k", database + ", deletionPolicy: Retain");
    other.delete(USER, "k");
    other.declare(USER, "w", "{" + database + ", level: ReadWrite}");
    assertThat(other.await(USER, "w", Reason.NotAllowed)).contains("only reading");
    assertThat(List.of(reader.sql(READ), retained.sql(READ))).containsOnly("rope");

    var owner = tenant.database("a", "");
    other.await(USER, "r", Reason.NotShared);
    List.of(reader, retained).forEach(Tenant::assertCannotLogIn);
    assertThat(owner.sql(READ)).isEqualTo("rope");
  }

  /** A database's owner controls the defaults and the operators of every session in it. */
  @Test
  void anOwnersSettingsAndDefinitionsDoNotReachTheAdministrator(Team team) throws SQLException {
    var tenant = new Tenant(team, Engine.postgres);
    var owner = tenant.database("a", "");
    var name = owner.secret().get("database");
    owner.sql(
        FILL[0],
        FILL[1],
        "create function quote_ident(varchar) returns text language plpgsql as 'begin raise ''called''; end'",
        "alter database " + name + " set search_path = public, pg_catalog",
        "alter database " + name + " set default_transaction_read_only = on");

    assertThat(tenant.user("r", "database: a").sql(READ)).isEqualTo("rope");
    team.assertNoDrift(DATABASE, "a");
  }

  @Test
  void anotherTenantsGrantDoesNotKeepAUserFromBeingDeleted(Team team) throws SQLException {
    var tenant = new Tenant(team, Engine.postgres);
    tenant.database("a", "");
    var login = tenant.user("u", "database: a").secret().get("username");
    var other = tenant.database("b", "");
    other.sql(FILL[0], FILL[1], "grant select on t to " + login);

    team.delete(USER, "u");

    assertThat(tenant.users()).doesNotContain("_u_");
    assertThat(other.sql(READ)).isEqualTo("rope");
  }
}
