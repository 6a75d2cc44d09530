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

import com.google.common.collect.Maps;
import dev.chandler.api.Annotations;
import dev.chandler.api.DatabaseSpec.Engine;
import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Servers that had databases and users before their first LogicalDatabase. */
class ExistingServerTest {
  private static final String OLD = "an old ' \\ password";

  @ParameterizedTest
  @EnumSource
  void adoptionGivesNewLoginsAndCutsOffNoOldOne(Engine engine, Team team) throws SQLException {
    var isPostgres = engine == Engine.postgres;
    var account = "account: " + team.namespace();
    team.declareAccount("adoptable: [{name: '*', namespaces: {}}]");
    team.provision("Database", "s", "{engine: " + engine + "}");
    var master = team.clients("s-database");
    master.sql(FILL);
    master.sql("create database other");
    if (isPostgres) {
      master.sql(
          "create user legacy password 'an old '' \\ password'",
          "create schema more",
          "create function more.one() returns int language sql as 'select 1'",
          "grant select, insert on t to legacy");
    } else {
      master.sql(
          "create user legacy identified by 'an old '' \\\\ password'",
          "grant select, insert on app.t to legacy",
          "grant select on other.* to legacy");
    }
    var legacy = master.with("username", "legacy").with("password", OLD);

    if (isPostgres) {
      team.declare(DATABASE, "first", "{server: s}");
      assertThat(team.await(DATABASE, "first", Reason.AwaitingApproval))
          .contains("restrict database other");
      team.delete(DATABASE, "first");
    }
    team.declare(DATABASE, "a", "{%s, server: s, name: app, adopt: true}".formatted(account));
    assertThat(team.await(DATABASE, "a", Reason.CannotAdopt))
        .contains("with the kind LogicalDatabase");
    team.declareAccount(
        "adoptable: [{kind: LogicalDatabase, name: '*', namespaces: {}}, {kind: DatabaseUser, name: '*', namespaces: {}}]");
    assertThat(team.await(DATABASE, "a", Reason.AwaitingApproval)).contains("adopt database app");
    team.approve(DATABASE, "a");

    var owner = team.clients("a-logicaldatabase");
    assertThat(owner.sql("alter table t add w int", READ)).isEqualTo("rope");
    assertDenied(owner.in("other"), "select 1");
    assertThat(List.of(master.sql("alter table t drop w", READ), legacy.sql(READ)))
        .containsOnly("rope");
    assertThat(legacy.in("other").sql("select 1")).isEqualTo("1");
    if (isPostgres) {
      owner.sql("drop schema more cascade");
      master.sql("create table later (v int)");
      team.reconcile(DATABASE, "a");
      owner.sql("drop table later");
      assertThat(master.sql("select datdba::regrole from pg_database where datname = 'other'"))
          .isEqualTo("app");
    }
    team.declare(
        DATABASE,
        "a",
        "{%s, server: %s, name: app}".formatted(account, team.rig().sharedServer(engine)));
    assertThat(team.await(DATABASE, "a", Reason.InvalidSpec)).contains("has no copy");
    team.provision(DATABASE, "a", "{%s, server: s, name: app}".formatted(account));
    team.declare(
        DATABASE,
        "twin",
        "{%s, server: s, name: app, adopt: true, deletionPolicy: Delete, forceDestroy: true}"
            .formatted(account));
    team.await(DATABASE, "twin", Reason.NameTaken);
    team.delete(DATABASE, "twin");

    var adopting =
        "{%s, database: a, name: %s, adopt: true, rotationGrace: 1s, secret: {name: %s, adopt: true}}";
    team.createSecret("root", Map.of("db.password", master.secret().get("password")));
    team.declare(USER, "root", adopting.formatted(account, "app", "root"));
    assertThat(team.await(USER, "root", Reason.CannotAdopt)).contains("administrator");
    team.createSecret("old", Map.of("db.password", "a wrong password"));
    team.declare(USER, "u", adopting.formatted(account, "legacy", "old"));
    assertThat(team.await(USER, "u", Reason.CannotAdopt)).contains("refuses the password");
    team.secretResource("old").edit(it -> it.edit().addToStringData("db.password", OLD).build());
    assertThat(team.await(USER, "u", Reason.AwaitingApproval)).contains("adopt login legacy");
    team.approve(USER, "u");
    assertThat(team.secret("u-databaseuser"))
        .containsEntry("username", "legacy")
        .containsEntry("password", OLD);
    assertThat(legacy.sql(READ)).isEqualTo("rope");
    assertDenied(legacy, FILL[1]);
    team.annotate(USER, "u", Annotations.ROTATE, "1");
    eventually().untilAsserted(() -> assertCannotLogIn(legacy));
    assertThat(team.clients("old").sql(READ)).isEqualTo("rope");

    team.annotate("Database", "s", Annotations.ROTATE, "1");
    eventually().until(() -> team.awaitReady("Database", "s").password().version() == 2);
    team.reconcile(DATABASE, "a");
    team.awaitReady(DATABASE, "a");
    assertThat(team.clients("a-logicaldatabase")).isEqualTo(owner);
  }

  /** An object that has logins but has never been proven is declared again with another's name. */
  @Test
  void aRetainedObjectCannotComeBackWithAnotherName(Team team, Team other) throws SQLException {
    var tenant = new Tenant(team, Engine.postgres);
    var victim = new Tenant(other, Engine.postgres).database("v", "");
    victim.sql(FILL);
    var original = tenant.database("a", "");
    original.sql("create aggregate total (int) (sfunc = int4pl, stype = int)");
    team.declare(DATABASE, "b", tenant.spec("cloneOf: a"));
    team.await(DATABASE, "b", Reason.InvalidSpec);
    team.delete(DATABASE, "b");

    team.declare(
        DATABASE,
        "b",
        tenant.spec(
            "deletionPolicy: Delete, forceDestroy: true, name: "
                + victim.secret().get("database")));
    assertThat(team.await(DATABASE, "b", Reason.InvalidSpec)).contains("spec.name");
    team.delete(DATABASE, "b");
    assertThat(victim.sql(READ)).isEqualTo("rope");
    assertDenied(
        original,
        "set role none",
        "comment on role " + original.secret().get("username") + " is 'forged'");
  }

  @Test
  void aClientsStatementWithAnEmojiHoldsUpNobody(Team team) throws Throwable {
    var tenant = new Tenant(team, Engine.mysql);
    tenant.whileAStatementHasAnEmoji(
        tenant.database("a", ""),
        () -> {
          assertThat(tenant.user("u", "database: a").sql("select 1")).isEqualTo("1");
          team.delete(USER, "u");
        });
  }

  @Test
  void aSessionThatCouldNotBeEndedLosesItsPrivilegesLater(Team team) throws Throwable {
    var tenant = new Tenant(team, Engine.mysql);
    var owner = tenant.database("a", "");
    owner.sql(FILL);
    var writer = tenant.user("w", "database: a, level: ReadWrite");
    var write = "delete from t where v = ''";
    try (var session = writer.connect();
        var statement = session.createStatement()) {
      tenant.whileAStatementHasAnEmoji(
          owner,
          () -> {
            team.declare(USER, "w", "{database: a, level: Read}");
            eventually()
                .untilAsserted(
                    () ->
                        assertThat(team.status(USER, "w").toString())
                            .contains("could not be ended"));
            assertDenied(writer, write);
            assertThat(statement.executeUpdate(write)).isZero();
            assertThat(team.object(USER, "w").require().currently(Status.READY)).isFalse();
          });

      team.awaitReady(USER, "w");

      assertThatThrownBy(() -> statement.execute(write)).isInstanceOf(SQLException.class);
    }
    team.assertNoDrift(USER, "w");
  }

  @Test
  void aRetainedUserCannotComeBackAsAnotherUser(Team team) throws SQLException {
    var tenant = new Tenant(team, Engine.mysql);
    var owner = tenant.database("a", "");
    var master = tenant.master();
    var name = team.namespace() + "other";
    master.sql("create user " + name + " identified by 'their password'");
    assertDenied(owner, "alter user current_user() attribute '{\"chandler\": \"forged\"}'");
    owner.sql("drop database " + owner.secret().get("database"));
    team.declare(USER, "u", "{database: a, deletionPolicy: Retain}");
    team.await(USER, "u", Reason.CloudRefused);
    team.delete(USER, "u");

    team.declare(USER, "u", "{database: a, name: " + name + "}");

    assertThat(team.await(USER, "u", Reason.InvalidSpec)).contains("spec.name");
    team.delete(USER, "u");
    assertThat(
            master.in("").with("username", name).with("password", "their password").sql("select 1"))
        .isEqualTo("1");
  }

  @Test
  void aServerSecretWorksOnlyForAnAllowedHostAndTakesNoOption(Team team) throws SQLException {
    var tenant = new Tenant(team, Engine.postgres);
    team.rig().sharedServer(Engine.postgres);
    var admin =
        new HashMap<>(
            Maps.filterKeys(
                tenant.master().secret(), Set.of("type", "host", "port", "ca.crt")::contains));
    admin.putAll(Map.of("username", team.namespace() + "admin", "password", "their;own&password"));
    var host = admin.get("host");
    // Unlike RDS's master user, this administrator has only what PostgreSQL itself gives it.
    tenant.database("first", "");
    tenant
        .master()
        .sql(
            "create user %s createdb createrole password '%s' in role pg_signal_backend"
                .formatted(admin.get("username"), admin.get("password")),
            "grant connect on database postgres to " + admin.get("username"));
    var spec =
        "{account: %s, serverSecret: admin, extensions: [pgcrypto], rotationGrace: 1s, deletionPolicy: Delete, forceDestroy: true}"
            .formatted(team.namespace());
    team.declareAccount("");
    team.awaitReady("Account", team.namespace());
    team.declare(DATABASE, "a", spec);
    assertThat(team.await(DATABASE, "a", Reason.WaitingForDependency)).contains("Secret admin");
    team.createSecret("admin", admin);
    assertThat(team.await(DATABASE, "a", Reason.NotAllowed)).contains("allowedDatabaseHosts", host);

    set(team, "host", host + "/postgres?socketFactory=a.B&x=");
    team.declareAccount("allowedDatabaseHosts: [{host: '%s*', namespaces: {}}]".formatted(host));
    assertThat(team.await(DATABASE, "a", Reason.InvalidSpec))
        .contains("the key host")
        .doesNotContain("socketFactory");
    set(team, "port", "1");
    set(team, "host", host);
    assertThat(team.await(DATABASE, "a", Reason.Retrying)).contains("no route", "security group");
    set(team, "port", admin.get("port"));
    team.awaitReady(DATABASE, "a");

    var owner = tenant.owner("a");
    owner.sql(FILL);
    assertThat(tenant.user("u", "account: " + team.namespace() + ", database: a").sql(READ))
        .isEqualTo("rope");
    team.annotate(DATABASE, "a", Annotations.ROTATE, "1");
    eventually().untilAsserted(() -> assertCannotLogIn(owner));
    team.awaitReady(DATABASE, "a");
    team.assertNoDrift(DATABASE, "a");
    team.assertNoDrift(USER, "u");
    assertThat(team.exposed(DATABASE, "a")).doesNotContain(admin.get("password"));
    // As in the deletion of a namespace, the Secret goes first.
    team.secretResource("admin").delete();
    team.delete(DATABASE, "a");
    team.delete(USER, "u");
    assertThat(tenant.exists(owner.secret().get("database"))).isFalse();
    assertThat(tenant.users()).doesNotContain("_a_", "_u_");
  }

  private static void set(Team team, String key, String value) {
    team.secretResource("admin").edit(it -> it.edit().addToStringData(key, value).build());
  }
}
