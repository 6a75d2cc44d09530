package dev.chandler.e2e.sql;

import static dev.chandler.e2e.rig.Rig.eventually;
import static dev.chandler.e2e.sql.Tenant.DATABASE;
import static dev.chandler.e2e.sql.Tenant.FILL;
import static dev.chandler.e2e.sql.Tenant.READ;
import static dev.chandler.e2e.sql.Tenant.USER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.Annotations;
import dev.chandler.api.DatabaseSpec.Engine;
import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RestoreTest {
  /** Runs the guide's own commands, with this test's namespaces and time. */
  @Test
  void theGuideGetsADroppedTableBackAndThenSwitches(Team platform, Team shop) throws Exception {
    platform.provision("Database", "pg", "{sharedWith: {}, backupRetentionDays: 3}");
    shop.provision(
        DATABASE, "orders", "{server: %s/pg, rotationGrace: 1s}".formatted(platform.namespace()));
    shop.provision(USER, "reports", "{database: orders}");
    shop.provision(USER, "leaked", "{database: orders}");
    var leaked = shop.clients("leaked-databaseuser");
    var before = shop.clients("orders-logicaldatabase");
    before.sql(
        "create table invoices (id serial primary key, v text)",
        "insert into invoices (v) values ('rope')");
    var time = nextSecond();
    before.sql("drop table invoices", "create table newer (v int)");
    shop.delete(USER, "leaked");
    shop.annotate(DATABASE, "orders", Annotations.ROTATE, "1");
    eventually().until(() -> shop.awaitReady(DATABASE, "orders").password().version() == 2);
    var live = shop.clients("orders-logicaldatabase");
    var steps = steps(platform, shop, time);
    assertThat(steps).hasSize(5);

    assertThat(run(shop, steps.get(0))).contains("can be restored to any time from");
    assertThat(run(shop, steps.get(1)))
        .contains(
            "In LogicalDatabase "
                + shop.namespace()
                + "/orders, set spec.server to "
                + platform.namespace()
                + "/pg-before");
    var host = platform.secret("pg-before-database").get("host");
    var there =
        before.with(
            "jdbc-url", before.secret().get("jdbc-url").replace(before.secret().get("host"), host));
    assertThat(there.sql("select v from invoices")).isEqualTo("rope");
    assertThatThrownBy(() -> there.sql("select * from newer"))
        .hasMessageContaining("does not exist");

    run(shop, steps.get(2));
    assertThat(
            live.sql("insert into invoices (v) values ('line')", "select count(*) from invoices"))
        .isEqualTo("2");
    assertThat(shop.clients("reports-databaseuser").sql("select count(*) from invoices"))
        .isEqualTo("2");

    run(shop, steps.get(3));
    assertThat(shop.await(DATABASE, "orders", Reason.AwaitingApproval))
        .contains("switch database", "stays behind");
    assertThat(live.sql("select count(*) from invoices")).isEqualTo("2");
    run(shop, steps.get(4).replace("PLAN_ID", shop.status(DATABASE, "orders").plan().id()));
    eventually().until(() -> shop.secret("reports-databaseuser").get("host").equals(host));
    for (var secret : List.of("orders-logicaldatabase", "reports-databaseuser")) {
      assertThat(shop.clients(secret).sql("select count(*) from invoices")).isEqualTo("1");
    }
    List.of(live, there, leaked.at(there)).forEach(Tenant::assertCannotLogIn);

    // The restored server no longer needs its source, or spec.restore.
    platform.delete("Database", "pg");
    platform.assertNoDrift("Database", "pg-before");
    platform
        .object("Database", "pg-before")
        .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"restore\": null}}");
    platform.awaitReady("Database", "pg-before");
    assertThat(platform.rig().writes(platform.prefix() + "pg-before"))
        .containsOnlyOnce("RestoreDBInstanceToPointInTime")
        .doesNotContain("DeleteDBInstance");

    platform
        .object("Database", "pg-before")
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"spec\": {\"deletionPolicy\": \"Delete\", \"deletionProtection\": false}}");
    platform.awaitReady("Database", "pg-before");
    platform.object("Database", "pg-before").delete();
    assertThat(platform.await("Database", "pg-before", Reason.AwaitingApproval))
        .contains("holds LogicalDatabase " + shop.namespace() + "/orders");

    // An edit that cannot be applied does not hide that the server has gone.
    shop.declare(DATABASE, "orders", "{server: missing}");
    shop.await(DATABASE, "orders", Reason.WaitingForDependency);
    platform.annotate(
        "Database",
        "pg-before",
        Annotations.APPROVE,
        platform.status("Database", "pg-before").plan().id());
    eventually()
        .until(
            () ->
                !shop.status(DATABASE, "orders").is(Status.AVAILABLE)
                    && !shop.status(USER, "reports").is(Status.AVAILABLE));
    shop.declare(DATABASE, "orders", new Tenant(shop, Engine.postgres).spec(""));
    assertThat(shop.await(DATABASE, "orders", Reason.Vanished)).contains("accept the loss");
  }

  private static List<String> steps(Team platform, Team shop, Instant time) throws IOException {
    return Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(Files.readString(Rig.CHECKOUT.resolve("docs/guides/restore.md")))
        .results()
        .map(
            it ->
                it.group(1)
                    .replace("platform", platform.namespace())
                    .replace("shop", shop.namespace())
                    .replace("2027-01-05T09:50:00Z", time.toString()))
        .toList();
  }

  private static String run(Team team, String script) {
    var setUp =
        "set -euo pipefail; export HOME=%s PATH=%s:%s/bin:$PATH; cd\n"
            .formatted(team.rig().sandbox.folder(), Rig.CHECKOUT, Rig.TOOLS);
    return team.rig().run("", List.of("bash", "-c", setUp + script)).ok();
  }

  /** A whole second that is after all that has been committed, and that has passed. */
  private static Instant nextSecond() {
    var time = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
    eventually().until(() -> Instant.now().isAfter(time.plusSeconds(1)));
    return time;
  }

  @Test
  void aMySqlServerIsRestoredOnlyAsItIsAndOnlyWithinItsBackups(Team team) throws Exception {
    var tenant = new Tenant(team, Engine.mysql);
    team.provision("Database", "s", "{engine: mysql}");
    team.provision(DATABASE, "a", "{server: s}");
    tenant.owner("a").sql(FILL);
    var time = nextSecond();
    tenant.owner("a").sql("drop database " + team.status(DATABASE, "a").name());
    team.reconcile(DATABASE, "a");
    team.await(DATABASE, "a", Reason.Vanished);
    team.provision(DATABASE, "later", "{server: s}");

    var spec = "{%s restore: {from: s, time: '%s'}}";
    team.declare("Database", "r", spec.formatted("", time));
    assertThat(team.await("Database", "r", Reason.InvalidSpec)).contains("Write engine: mysql");
    team.declare("Database", "r", spec.formatted("engine: mysql,", "2020-01-01T00:00:00Z"));
    assertThat(team.await("Database", "r", Reason.InvalidSpec))
        .contains("spec.restore.time", "cover");
    assertThat(team.rig().writes(team.prefix() + "r-")).isEmpty();
    team.provision("Database", "r", spec.formatted("engine: mysql,", time));
    team.declare("Database", "r", spec.formatted("engine: mysql,", time.minusSeconds(1)));
    assertThat(team.await("Database", "r", Reason.InvalidSpec)).contains("exists already");

    team.declare(DATABASE, "later", "{server: r}");
    assertThat(team.await(DATABASE, "later", Reason.InvalidSpec)).contains("has no copy");
    assertThat(tenant.owner("later").sql("select 1")).isEqualTo("1");
    team.declare(DATABASE, "a", "{server: r}");
    team.await(DATABASE, "a", Reason.AwaitingApproval);
    team.approve(DATABASE, "a");
    assertThat(tenant.owner("a").sql(READ)).isEqualTo("rope");
  }

  @Test
  @Thorough
  void aSwitchThatCannotEndSessionsAtFirstEndsThemLaterOnBothServers(Team team) throws Throwable {
    var tenant = new Tenant(team, Engine.mysql);
    team.provision("Database", "s", "{engine: mysql}");
    team.provision(DATABASE, "a", "{server: s}");
    var owner = tenant.owner("a");
    var deleted = tenant.user("deleted", "database: a");
    var time = nextSecond();
    team.delete(USER, "deleted");
    team.provision(
        "Database", "r", "{engine: mysql, restore: {from: s, time: '%s'}}".formatted(time));
    var oldMaster = team.clients("s-database");
    var newMaster = team.clients("r-database");
    var url = deleted.secret().get("jdbc-url");
    var restored =
        deleted.with(
            "jdbc-url", url.replace(owner.secret().get("host"), newMaster.secret().get("host")));
    team.declare(DATABASE, "a", "{server: r}");
    team.await(DATABASE, "a", Reason.AwaitingApproval);
    var plan = team.status(DATABASE, "a").plan().id();

    try (var onOld = owner.connect();
        var onNew = restored.connect()) {
      tenant.whileAStatementHasAnEmoji(
          oldMaster,
          () -> {
            tenant.whileAStatementHasAnEmoji(
                newMaster,
                () -> {
                  team.annotate(DATABASE, "a", Annotations.APPROVE, plan);
                  assertThat(team.await(DATABASE, "a", Reason.Retrying))
                      .contains("could not be ended");
                });
            assertThat(team.await(DATABASE, "a", Reason.Proven))
                .as("the status, while the old server refuses")
                .contains("could not be locked");
            assertThat(onNew.isValid(5)).as("a deleted user's session").isFalse();
          });

      eventually().until(() -> !onOld.isValid(5));
    }
    eventually().until(() -> !team.await(DATABASE, "a", Reason.Proven).contains("locked"));
    team.assertNoDrift(DATABASE, "a");
  }
}
