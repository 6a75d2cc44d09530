package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.Annotations;
import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Clients;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DatabaseTest {
  private static final String[] FILL = {
    "create table t (v varchar(9))", "insert into t values ('rope')"
  };
  private static final String READ = "select v from t";

  @Test
  void postgresIsProtectedByDefaultAndItsReplicaFollowsARotation(Team team) throws SQLException {
    var name =
        team.provision(
            "Database",
            "a",
            "{parameters: {work_mem: '8192'}, monitoringIntervalSeconds: 60, secret: {template: {dsn: 'host={{db.host}} password={{ db.password | urlencode }}'}}}");
    var instance = team.rig().cloud().database(name);
    var first = team.clients("a-database");
    var secret = first.secret();

    assertThat(
            List.of(
                instance.multiAZ(),
                instance.storageEncrypted(),
                instance.deletionProtection(),
                !instance.publiclyAccessible()))
        .containsOnly(true);
    assertThat(List.of(instance.backupRetentionPeriod(), instance.monitoringInterval()))
        .containsExactly(7, 60);
    assertThat(secret)
        .containsEntry("db.name", "app")
        .containsEntry("db.user", "app")
        .containsEntry("db.port", "5432")
        .containsEntry(
            "uri",
            "postgresql://app:"
                + secret.get("db.password")
                + "@"
                + secret.get("db.host")
                + ":5432/app?sslmode=require")
        .containsEntry(
            "dsn", "host=" + secret.get("db.host") + " password=" + secret.get("db.password"));
    assertThat(first.sql("show work_mem")).isEqualTo("8MB");
    first.sql(FILL);
    team.assertNoDrift("Database", "a");

    team.provision("Database", "r", "{replicaOf: a}");
    eventually()
        .ignoreExceptions()
        .until(() -> team.clients("r-database").sql(READ).equals("rope"));
    assertThatThrownBy(() -> team.clients("r-database").sql("delete from t"))
        .hasMessageContaining("read-only");
    team.assertNoDrift("Database", "r");

    assertThat(team.chandler("", "rotate", "database/r").failed(1)).contains("database/a");
    assertThat(team.chandler("", "rotate", "database/a").ok()).contains("has a new password");
    assertThat(team.clients("a-database").sql(READ)).isEqualTo("rope");
    assertThatThrownBy(() -> first.sql(READ))
        .hasMessageContaining("password authentication failed");
    eventually()
        .ignoreExceptions()
        .until(
            () ->
                team.secret("r-database")
                        .get("password")
                        .equals(team.secret("a-database").get("password"))
                    && team.clients("r-database").sql(READ).equals("rope"));
    assertThat(team.exposed("Database", "a"))
        .doesNotContain(secret.get("password"), team.secret("a-database").get("password"));
  }

  @Test
  void aReplicaHasItsSourcesStorageAndIsPromotedOnlyAsWhatItIs(Team team) {
    var source =
        "{engineVersion: '16', storageGiB: 50, deletionProtection: false, deletionPolicy: Delete, %s}";
    var cloud = team.rig().cloud();
    var name = team.provision("Database", "a", source.formatted(""));
    var replica = team.provision("Database", "r", "{replicaOf: a}");
    var secret = team.secret("r-database");
    assertThat(cloud.database(replica).allocatedStorage()).isEqualTo(50);

    team.declare("Database", "r", "{}");
    assertThat(team.await("Database", "r", Reason.InvalidSpec))
        .contains("spec.engineVersion", "16");
    team.provision("Database", "r", "{engineVersion: '16', applyImmediately: true}");
    assertThat(cloud.database(replica).readReplicaSourceDBInstanceIdentifier()).isNull();
    assertThat(team.secret("r-database")).isEqualTo(secret);

    team.declare("Database", "a", source.formatted("backupRetentionDays: 0"));
    assertThat(team.await("Database", "a", Reason.AwaitingApproval))
        .contains("backup_retention_period");
    team.declare("Database", "a", source.formatted("replicaOf: r"));
    assertThat(team.await("Database", "a", Reason.InvalidSpec)).contains("spec.replicaOf");
    team.delete("Database", "a");
    assertThat(cloud.rds().describeDBSnapshotsPaginator().dbSnapshots())
        .anyMatch(it -> it.dbSnapshotIdentifier().startsWith(name + "-final-"));
  }

  @Test
  void aBadEditCannotKeepANewPasswordFromTheSecret(Team team) throws IOException, SQLException {
    var name = team.provision("Database", "a", "{}");
    var old = team.secret("a-database").get("password");
    try (var held =
        team.rig()
            .inject(Fault.of(Fault.Effect.STALL_REPLY, "ModifyDBInstance", name).limitedTo(1))) {
      team.annotate("Database", "a", Annotations.ROTATE, "1");
      eventually().until(() -> held.hits() == 1);
      team.declare("Database", "a", "{storageGiB: 21}");
    }

    team.await("Database", "a", Reason.InvalidSpec);
    assertThat(team.secret("a-database").get("password")).isNotEqualTo(old);
    assertThat(team.clients("a-database").sql("select 1")).isEqualTo("1");
  }

  @Test
  void mysqlTakesAPasswordThatLooksLikeCodeAndOnlyOverTls(Team team) throws SQLException {
    team.createSecret("mine", Map.of("password", "${file(x)}%{a}'\\;:"));
    team.provision(
        "Database", "a", "{engine: mysql, databaseName: d, username: shop, passwordSecret: mine}");

    assertThat(team.clients("a-database").sql(FILL[0], FILL[1], READ)).isEqualTo("rope");
    assertThat(URI.create(team.secret("a-database").get("uri")).getUserInfo())
        .isEqualTo("shop:${file(x)}%{a}'\\;:");
    var plain = new HashMap<>(team.secret("a-database"));
    plain.compute(
        "jdbc-url",
        (_, url) ->
            url.replace("sslMode=REQUIRED", "sslMode=DISABLED&allowPublicKeyRetrieval=true"));
    assertThatThrownBy(() -> new Clients(plain).sql(READ))
        .hasMessageContaining("require_secure_transport");
    team.assertNoDrift("Database", "a");
  }

  @Test
  void aDeletedOneLeavesASnapshotThatOnlyItsNamespaceCanRestore(Team team, Team other)
      throws SQLException {
    var name = team.provision("Database", "a", "{deletionPolicy: Delete, databaseName: books}");
    team.clients("a-database").sql(FILL);
    var writes = team.rig().writes(name);

    team.object("Database", "a").delete();
    assertThat(team.await("Database", "a", Reason.Protected)).contains("spec.deletionProtection");
    assertThat(team.rig().writes(name)).isEqualTo(writes);
    team.declare(
        "Database",
        "a",
        "{deletionPolicy: Delete, databaseName: books, deletionProtection: false}");
    eventually().until(() -> team.object("Database", "a").get() == null);
    var snapshot =
        team.rig().cloud().rds().describeDBSnapshotsPaginator().dbSnapshots().stream()
            .map(it -> it.dbSnapshotIdentifier())
            .filter(it -> it.startsWith(name + "-final-"))
            .findFirst()
            .orElseThrow();

    other.declare("Database", "a", "{snapshot: " + snapshot + "}");
    assertThat(other.await("Database", "a", Reason.InvalidSpec))
        .contains("spec.snapshot", "spec.adoptable");
    assertThat(other.rig().writes(other.prefix())).isEmpty();
    other.declareAccount(
        "adoptable: [{kind: Snapshot, name: '%s*', namespaces: {}}]".formatted(name));
    other.provision(
        "Database", "b", "{account: %s, snapshot: %s}".formatted(other.namespace(), snapshot));

    team.provision("Database", "b", "{snapshot: " + snapshot + "}");
    assertThat(team.clients("b-database").sql(READ)).isEqualTo("rope");
    team.rig().kube().resource(team.ledger("Database", "b")).delete();
    team.reconcile("Database", "b");
    team.awaitReady("Database", "b");
    team.provision("Database", "b", "{}");
    assertThat(team.secret("b-database")).containsEntry("db.name", "books");
  }

  @Test
  void aReplacementNamesItsFieldAndATagGoesThroughAlone(Team team) {
    var name = team.provision("Database", "a", "{deletionProtection: false}");
    team.provision("Database", "a", "{deletionProtection: false, tags: {a: b}}");
    var writes = team.rig().writes(name);
    var edit = "{deletionProtection: false, tags: {a: b}, username: other}";

    assertThat(team.chandler(Team.manifest("Database", "a", edit), "plan", "-f", "-").ok())
        .contains("needs approval", "username: \"app\" -> \"other\" (forces replacement)");
    team.declare("Database", "a", edit);
    assertThat(team.await("Database", "a", Reason.AwaitingApproval))
        .contains("aws_db_instance.this (forced by username)");
    assertThat(team.rig().writes(name)).isEqualTo(writes);

    team.approve("Database", "a");
    assertThat(team.secret("a-database")).containsEntry("db.user", "other");
  }

  @Test
  void oneThatIsDeletedByHandIsNotMadeAgainUntilSomeoneChooses(Team team) throws SQLException {
    var name = team.provision("Database", "a", "{deletionProtection: false}");
    team.clients("a-database").sql(FILL);
    team.rig()
        .cloud()
        .rds()
        .deleteDBInstance(
            it -> it.dbInstanceIdentifier(name).finalDBSnapshotIdentifier(name + "-saved"));

    team.reconcile("Database", "a");
    assertThat(team.await("Database", "a", Reason.Vanished)).contains("chandler approve");
    assertThat(team.status("Database", "a").is(Status.AVAILABLE)).isFalse();
    assertThat(team.rig().writes(name)).containsOnlyOnce("CreateDBInstance");

    team.declare("Database", "a", "{deletionProtection: false, snapshot: " + name + "-saved}");
    team.await("Database", "a", Reason.Vanished);
    team.approve("Database", "a");
    assertThat(team.clients("a-database").sql(READ)).isEqualTo("rope");
  }

  @Test
  void deferredChangesAndGrownStorageAreNoDrift(Team team) throws IOException {
    var spec = "{maxStorageGiB: 500, allowMajorUpgrade: true, parameters: {work_mem: '8192'}, %s}";
    var name = team.provision("Database", "a", spec.formatted("engineVersion: '16'"));
    team.rig().gateway().control("rds", "grow", name, "100");
    team.assertNoDrift("Database", "a");
    team.declare("Database", "a", spec.formatted("engineVersion: '16', storageGiB: 105"));
    assertThat(team.await("Database", "a", Reason.InvalidSpec))
        .contains("spec.storageGiB", "at least 110");

    team.declare(
        "Database",
        "a",
        spec.formatted("engineVersion: '17', storageGiB: 110, instanceClass: db.m7g.xlarge"));
    assertThat(team.await("Database", "a", Reason.PendingMaintenance))
        .contains("instance_class db.m7g.xlarge", "engine_version 17");
    team.assertNoDrift("Database", "a");
    team.rig().gateway().control("rds", "maintain", name);

    team.awaitReady("Database", "a");
    var instance = team.rig().cloud().database(name);
    assertThat(
            List.of(
                instance.allocatedStorage(),
                instance.dbParameterGroups().getFirst().dbParameterGroupName()))
        .isEqualTo(List.of(110, name + "-postgres17"));
    assertThat(team.rig().writes(name + "-postgres16")).endsWith("DeleteDBParameterGroup");
  }
}
