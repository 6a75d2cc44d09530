package dev.chandler.e2e.safety;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.Api;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.api.Ephemeral;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Ephemeral namespaces, with the real API server's record of who set each label. */
class ThrowawayTest {
  /** Gives the team an Account of its own, which selects the namespaces that name the team. */
  private static void offerPreviews(Team team, String ttl, String fields) {
    team.declareAccount(
        "ephemeral: {namespaces: {matchLabels: {preview: %s}}%s}, %s"
            .formatted(team.namespace(), ttl.isEmpty() ? "" : ", ttl: " + ttl, fields));
    team.awaitReady("Account", team.namespace());
  }

  private static Team preview(Team team, String suffix, String commit, String... flags) {
    var name = team.namespace() + suffix;
    var command =
        Stream.concat(
            Stream.of(
                Rig.TOOLS.resolve("bin/kubectl").toString(),
                "--cache-dir=" + team.rig().file("kubectl"),
                "apply",
                "--filename=-"),
            Stream.of(flags));
    var manifest =
        "{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {preview: %s, commit: %s}}}"
            .formatted(name, team.namespace(), commit);
    team.rig().run(manifest, command.toList()).ok();
    return new Team(team.rig(), name);
  }

  private static String spec(Team team, String fields) {
    return "{account: " + team.namespace() + ", " + fields + "}";
  }

  private static void deleteNamespace(Team preview) {
    var namespace = preview.rig().kube().namespaces().withName(preview.namespace());
    namespace.delete();
    eventually().until(() -> namespace.get() == null);
  }

  private static List<String> ledgersOf(Team preview) {
    return preview.rig().kube().secrets().inNamespace(Api.NAMESPACE).list().getItems().stream()
        .map(it -> it.getMetadata().getAnnotations().getOrDefault("chandler.dev/address", ""))
        .filter(it -> it.contains("/" + preview.namespace() + "/"))
        .toList();
  }

  @Test
  void deletingTheNamespaceDestroysWhatIsFullButNotWhatWasToBeKept(Team team) throws SQLException {
    var cloud = team.rig().cloud();
    var server = team.rig().sharedServer(DatabaseSpec.Engine.postgres);
    offerPreviews(team, "", "");
    var preview = preview(team, "a", "first");
    var bucket = Team.manifest("Bucket", "files", spec(team, ""));
    assertThat(preview.chandler(bucket, "plan", "-f", "-").out()).contains("It is throwaway");
    preview.declare("Bucket", "kept", spec(team, "deletionPolicy: Retain"));
    preview.declare("LogicalDatabase", "orders", spec(team, "server: " + server));
    cloud.put(preview.provision("Bucket", "files", spec(team, "")), "key", "text");
    var database = preview.awaitReady("LogicalDatabase", "orders").name();
    preview.clients("orders-logicaldatabase").sql("create table t (v int)");
    var kept = preview.awaitReady("Bucket", "kept").name();
    // This moves the time at which kubectl is said to have set the label.
    preview(team, "a", "second");
    preview.provision("Identity", "app", spec(team, "access: [{bucket: files, level: Read}]"));
    assertThat(preview.chandler("", "status").ok().lines().filter(it -> it.contains("throwaway")))
        .hasSize(4)
        .anyMatch(
            it -> it.endsWith("note: It is not throwaway, since its deletionPolicy is Retain"));

    deleteNamespace(preview);

    assertThat(cloud.buckets(preview.prefix())).containsExactly(kept);
    assertThat(cloud.roles(preview.prefix())).isEmpty();
    assertThat(
            new Team(team.rig(), "platform")
                .clients("postgres-database")
                .sql("select datname from pg_database where datname = '" + database + "'"))
        .isEmpty();
    assertThat(ledgersOf(preview)).singleElement().asString().endsWith("/Bucket/kept");
  }

  @Test
  void theTtlDeletesAfterAWarningAndSparesANamespaceThatWasLabelledLater(Team team) {
    offerPreviews(team, "", "");
    var late = team.namespace() + "b";
    team.rig().kubectl("create", "namespace", late).ok();
    team.rig().kubectl("label", "namespace", late, "preview=" + team.namespace()).ok();
    var real = new Team(team.rig(), late);
    var preview = preview(team, "a", "first", "--server-side");
    real.declare("Bucket", "files", spec(team, ""));
    preview.provision("Bucket", "files", spec(team, ""));
    assertThat(real.await("Bucket", "files", Reason.Proven)).contains("It is not throwaway");

    offerPreviews(team, "1s", "");

    eventually().until(() -> preview.object("Bucket", "files").get() == null);
    assertThat(preview.events("files")).anyMatch(it -> it.startsWith("Warning Expiring"));
    assertThat(team.rig().cloud().buckets(preview.prefix())).isEmpty();
    assertThat(team.rig().cloud().buckets(real.prefix())).hasSize(1);
    preview.declare("Bucket", "files", spec(team, ""));
    preview.await("Bucket", "files", Reason.Expired);
    assertThatThrownBy(() -> real.declareAccount("ephemeral: {namespaces: {}}"))
        .hasMessageContaining(Ephemeral.NEEDS_A_LABEL);
  }

  @Test
  @Thorough
  void everyKindIsMarkedAndLeavesNoSnapshot(Team team) throws Exception {
    var rig = team.rig();
    offerPreviews(team, "", "recipes: [secret, dynamodb-table]");
    new Team(rig, Api.NAMESPACE)
        .createSecret(team.namespace(), rig.gateway().databricksAccount(team.namespace()));
    team.declare(
        "Lakehouse",
        team.namespace(),
        spec(
            team,
            "namespaces: {}, admins: {groups: [platform-admins]}, databricks: "
                + team.namespace()));
    var preview = preview(team, "a", "first");
    var objects =
        List.of(
            List.of("Queue", "jobs", "deadLetter: {}"),
            List.of("Topic", "news", ""),
            List.of("Cache", "carts", ""),
            List.of("Database", "pg", "deletionProtection: true"),
            List.of("LogicalDatabase", "orders", "server: pg"),
            List.of("DatabaseUser", "reports", "database: orders"),
            List.of("KafkaCluster", "events", ""),
            List.of(
                "KafkaUser",
                "app",
                "kafkaCluster: events, topics: [{prefix: a, level: ReadWrite}]"),
            List.of("Resource", "token", "recipe: secret, inputs: {random_length: 32}"),
            List.of("Resource", "table", "recipe: dynamodb-table, inputs: {hash_key: id}"),
            List.of("Catalog", "sales", "lakehouse: " + team.namespace()));
    objects.forEach(it -> preview.declare(it.get(0), it.get(1), spec(team, it.get(2))));
    for (var it : objects) {
      assertThat(preview.await(it.get(0), it.get(1), Reason.Proven))
          .as("%s", it)
          .contains("It is throwaway");
    }
    var cloud = rig.cloud();
    preview.clients("orders-logicaldatabase").sql("create table t (v int)");
    cloud
        .sqs()
        .sendMessage(it -> it.queueUrl(preview.secret("jobs-queue").get("url")).messageBody("a"));
    var mine = (Predicate<Object>) it -> it.toString().contains(preview.prefix());

    deleteNamespace(preview);

    assertThat(ledgersOf(preview)).isEmpty();
    assertThat(
            Stream.of(
                    cloud.buckets(preview.prefix()),
                    cloud.roles(preview.prefix()),
                    cloud.sqs().listQueues().queueUrls(),
                    cloud.sns().listTopics().topics(),
                    cloud.rds().describeDBInstances().dbInstances(),
                    cloud.rds().describeDBSnapshots().dbSnapshots(),
                    cloud.elastiCache().describeReplicationGroups().replicationGroups(),
                    cloud.elastiCache().describeSnapshots().snapshots(),
                    cloud.secrets().listSecrets(it -> it.includePlannedDeletion(true)).secretList(),
                    cloud.dynamoDb().listTables().tableNames(),
                    cloud.logs().describeLogGroups().logGroups(),
                    cloud.ec2().describeSecurityGroups().securityGroups())
                .<Object>flatMap(List::stream))
        .noneMatch(mine);
  }

  /** Without that time, a selector that has lost a label would reach long-lived namespaces. */
  @Test
  void theApiServerRecordsWhoHasRemovedALabelFromTheSelector(Team team) {
    team.declareAccount("ephemeral: {namespaces: {matchLabels: {a: b, c: d}}}");
    var patch = "[{\"op\": \"remove\", \"path\": \"/spec/ephemeral/namespaces/matchLabels/a\"}]";

    team.rig().kubectl("patch", "chaccount", team.namespace(), "--type=json", "-p", patch).ok();

    assertThat(team.object("Account", team.namespace()).require().getMetadata().getManagedFields())
        .anyMatch(it -> it.getManager().equals("kubectl-patch"));
  }

  @Test
  @Thorough
  void aServerIsRetainedWithTheRetainedDatabaseInIt(Team team) {
    offerPreviews(team, "", "");
    var preview = preview(team, "a", "first");
    var server = preview.provision("Database", "pg", spec(team, ""));
    preview.provision(
        "LogicalDatabase", "orders", spec(team, "server: pg, deletionPolicy: Retain"));

    deleteNamespace(preview);

    assertThat(team.rig().cloud().database(server).dbInstanceStatus()).isEqualTo("available");
    assertThat(ledgersOf(preview)).hasSize(2);
  }

  @Test
  @Thorough
  void aBucketThatOutlivedItsLedgerIsNotMarked(Team team) {
    offerPreviews(team, "", "");
    var real = new Team(team.rig(), team.namespace() + "a");
    var fields = spec(team, "name: " + real.prefix() + "files");
    var bucket = real.provision("Bucket", "files", fields);
    deleteNamespace(real);
    team.rig().kube().resource(real.ledger("Bucket", "files")).delete();

    var preview = preview(team, "a", "first");
    preview.declare("Bucket", "files", fields);
    assertThat(preview.await("Bucket", "files", Reason.Proven)).contains("It is not throwaway");
    deleteNamespace(preview);

    assertThat(team.rig().cloud().buckets(preview.prefix())).containsExactly(bucket);
  }
}
