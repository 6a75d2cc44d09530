package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.DatabaseSpec.Engine;
import dev.chandler.api.DatabaseUserSpec;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code move}, {@code forget} and {@code purge}, with the real API server's RBAC. */
class MoveTest {
  private static final Pattern PLAN_ID = Pattern.compile("--approve (\\S+)");

  /** Gives a user of this team's own one of Kubernetes' roles in a namespace. */
  private static void grant(Team team, String user, String role, Team in) {
    var where = "--namespace=" + in.namespace();
    var name = team.prefix() + user;
    team.rig()
        .kubectl("create", "rolebinding", name, "--clusterrole=" + role, "--user=" + name, where)
        .ok();
    eventually()
        .until(
            () ->
                team.rig()
                        .kubectl("auth", "can-i", "create", "chbucket", "--as=" + name, where)
                        .exitCode()
                    == 0);
  }

  private static Outcome as(Team team, String user, String command, String... arguments) {
    var start =
        Stream.of(
            "env",
            "KUBERNETES_IMPERSONATE_USERNAME=" + team.prefix() + user,
            team.rig().cli().toString(),
            command,
            "-n",
            team.namespace());
    return team.rig().run("", Stream.concat(start, Stream.of(arguments)).toList());
  }

  private static String planId(Outcome held) {
    return PLAN_ID.matcher(held.failed(1)).results().findFirst().orElseThrow().group(1);
  }

  private static Map<String, String> tags(Team team, String bucket) {
    return team.rig().cloud().bucketTags(bucket);
  }

  /** Renames an object as a sync of Git would, which prunes the old one first. */
  private static void rename(Team team, String kind, String from, String to, String spec) {
    team.annotate(kind, from, Annotations.MOVE_TO, to);
    team.delete(kind, from);
    team.apply(
        "{apiVersion: chandler.dev/v1, kind: %s, metadata: {name: %s, annotations: {%s: %s}}, spec: %s}"
            .formatted(kind, to, Annotations.MOVED_FROM, from, spec));
    team.awaitReady(kind, to);
  }

  @Test
  void aBucketMovesWithItsUsersForSomeoneWhoMayEditBothNamespaces(Team shop, Team billing) {
    shop.declare("Identity", "app", "{access: [{bucket: uploads, level: ReadWrite}]}");
    var bucket =
        shop.provision(
            "Bucket", "uploads", "{deletionPolicy: Delete, sharedWith: {level: ReadWrite}}");
    shop.awaitReady("Identity", "app");
    shop.deploy("web", "bucket/uploads", 0);
    var app = shop.cloudAs("app");
    app.put(bucket, "before", "rope");
    var writes = shop.rig().writes(bucket);
    var to = billing.namespace() + "/files";

    grant(shop, "dev", "edit", shop);
    assertThat(as(shop, "dev", "move", "bucket/uploads", "--to", to).failed(1))
        .contains("forbidden");
    assertThat(shop.object("Bucket", "uploads").require().annotation(Annotations.MOVE_TO))
        .isEmpty();

    grant(shop, "dev", "edit", billing);
    assertThat(as(shop, "dev", "move", "bucket/uploads", "--to", to).ok())
        .contains("Changed Identity", "Changed Deployment", "has been deleted");

    assertThat(billing.secret("files-bucket")).containsEntry("bucket", bucket);
    assertThat(tags(shop, bucket).get("chandler.dev/owner"))
        .endsWith(billing.namespace() + "/Bucket/files");
    assertThat(shop.rig().writes(bucket).stream().skip(writes.size()))
        .isNotEmpty()
        .allMatch(it -> it.contains("Tag"));
    assertThat(
            shop.deployment("web").require().getSpec().getTemplate().getMetadata().getAnnotations())
        .containsEntry(Annotations.USES, "uploads=bucket/" + to);
    assertThat(shop.awaitReady("Identity", "app").uses()).containsExactly("Bucket " + to);
    app.put(bucket, "after", "tar");
  }

  @Test
  void aRetainedBucketIsPurgedByAnAdminAndForgottenByAnEditor(Team team) {
    team.declare("Bucket", "kept", "{tags: {team: shop}}");
    var full = team.provision("Bucket", "full", "{}");
    var kept = team.awaitReady("Bucket", "kept").name();
    team.rig().cloud().put(full, "key", "rope");
    team.delete("Bucket", "full");
    team.delete("Bucket", "kept");
    grant(team, "dev", "edit", team);
    grant(team, "lead", "admin", team);

    assertThat(as(team, "lead", "purge", "bucket/full").failed(1)).contains("--force-destroy");
    var id = planId(as(team, "dev", "purge", "bucket/full", "--force-destroy"));
    assertThat(
            as(team, "dev", "purge", "bucket/full", "--force-destroy", "--approve", id).failed(1))
        .contains("needs the RBAC verb \"approve\"");
    assertThat(team.rig().writes(full)).doesNotContain("DeleteBucket");
    as(team, "lead", "purge", "bucket/full", "--force-destroy", "--approve", id).ok();
    assertThat(team.rig().writes(full)).endsWith("DeleteObjects", "DeleteBucket");

    as(team, "dev", "forget", "bucket/kept").ok();
    assertThat(tags(team, kept))
        .containsEntry("team", "shop")
        .doesNotContainKey("chandler.dev/owner");
    assertThat(team.ledger("Bucket", "kept")).isNull();
  }

  @Test
  @Thorough
  void aQueueKeepsItsEventsAndARoleItsCredentialsThroughARenameAndALostLedger(Team team) {
    var queue = "{subscriptions: [{bucket: in}, {topic: news}], secret: {name: work}}";
    var identity =
        "{deletionPolicy: Retain, serviceAccount: app, access: [{queue: work, level: Read}]}";
    team.declare("Topic", "news", "{}");
    team.declare("Queue", "work", queue);
    var bucket = team.provision("Bucket", "in", "{}");
    var role = team.provision("Identity", "app", identity);
    var name = team.awaitReady("Queue", "work").name();
    team.deploy("web", "secret/work", 0);
    var copy = team.secretResource("work").require().getMetadata().getUid();
    var writes = team.rig().writes(team.prefix());

    team.chandler("", "move", "queue/work", "--to", "jobs").ok();
    rename(team, "Topic", "news", "events", "{}");
    rename(team, "Identity", "app", "worker", identity);

    assertThat(team.status("Queue", "jobs").name()).isEqualTo(name);
    assertThat(team.secretResource("work").require().getMetadata().getUid()).isEqualTo(copy);
    assertThat(team.rig().writes(team.prefix()).stream().skip(writes.size()))
        .noneMatch(it -> it.matches("(Create|Delete|Unsubscribe|Subscribe).*"));
    team.rig().cloud().put(bucket, "key", "rope");
    var url = team.secret("jobs-queue").get("url");
    eventually()
        .until(
            () ->
                team
                    .cloudAs("worker")
                    .sqs()
                    .receiveMessage(it -> it.queueUrl(url).maxNumberOfMessages(10))
                    .messages()
                    .stream()
                    .anyMatch(it -> it.body().contains("ObjectCreated")));

    for (var object :
        List.of(List.of("Identity", "worker", "app"), List.of("Topic", "events", "news"))) {
      var before = team.status(object.getFirst(), object.get(1)).name();
      team.delete(object.getFirst(), object.get(1));
      Stream.ofNullable(team.ledger(object.getFirst(), object.get(1)))
          .forEach(it -> team.rig().kube().resource(it).delete());
      team.apply(
          "{apiVersion: chandler.dev/v1, kind: %s, metadata: {name: %s, annotations: {%s: %s}}, spec: %s}"
              .formatted(
                  object.getFirst(),
                  object.get(1),
                  Annotations.MOVED_FROM,
                  object.getLast(),
                  object.getFirst().equals("Topic") ? "{}" : identity));
      assertThat(team.awaitReady(object.getFirst(), object.get(1)).name()).isEqualTo(before);
    }
    assertThat(team.status("Identity", "worker").name()).isEqualTo(role);

    team.provision("Queue", "jobs", "{subscriptions: []}");
    eventually()
        .until(
            () ->
                team.rig()
                    .cloud()
                    .s3()
                    .getBucketNotificationConfiguration(it -> it.bucket(bucket))
                    .queueConfigurations()
                    .isEmpty());
  }

  @ParameterizedTest
  @EnumSource
  @Thorough
  void aServerAndItsDatabaseKeepTheirLoginsAndCanBeForgotten(Engine engine, Team team)
      throws SQLException {
    var server = "{engine: " + engine + "}";
    team.declare("LogicalDatabase", "orders", "{server: old}");
    team.declare("DatabaseUser", "reports", "{database: orders, level: Read}");
    var instance = team.provision("Database", "old", server);
    team.awaitReady("DatabaseUser", "reports");
    var owner = team.clients("orders-logicaldatabase");
    var reader = team.clients("reports-databaseuser");
    var master = team.secret("old-database").get("password");
    owner.sql("create table t (v varchar(9))", "insert into t values ('rope')");

    rename(team, "Database", "old", "new", server);
    team.reconcile("LogicalDatabase", "orders");
    team.awaitReady("LogicalDatabase", "orders");
    team.chandler("", "move", "logicaldatabase/orders", "--to", "sales").ok();

    assertThat(team.status("Database", "new").name()).isEqualTo(instance);
    assertThat(team.secret("new-database")).containsEntry("password", master);
    assertThat(team.secret("sales-logicaldatabase")).isEqualTo(owner.secret());
    team.awaitReady("DatabaseUser", "reports");
    assertThat(reader.sql("select v from t")).isEqualTo("rope");
    assertThat(
            Json.convert(
                    team.object("DatabaseUser", "reports").require().getSpec(),
                    DatabaseUserSpec.class)
                .database())
        .isEqualTo("sales");

    team.delete("DatabaseUser", "reports");
    team.delete("LogicalDatabase", "sales");
    team.chandler("", "forget", "logicaldatabase/sales").ok();
    assertThat(owner.sql("select v from t")).isEqualTo("rope");
    team.declare(
        "LogicalDatabase",
        "again",
        "{server: new, adopt: true, name: " + owner.secret().get("database") + "}");
    team.await("LogicalDatabase", "again", Reason.AwaitingApproval);
    team.approve("LogicalDatabase", "again");

    team.delete("LogicalDatabase", "again");
    team.delete("Database", "new");
    assertThat(team.chandler("", "forget", "database/new").failed(1))
        .contains("again, which is retained");
    assertThat(team.chandler("", "purge", "database/new").failed(1))
        .contains("--no-deletion-protection");
    var id = planId(team.chandler("", "purge", "database/new", "--no-deletion-protection"));
    team.chandler("", "purge", "database/new", "--no-deletion-protection", "--approve", id).ok();
    assertThat(
            team.rig()
                .cloud()
                .rds()
                .describeDBSnapshots(it -> it.dbInstanceIdentifier(instance))
                .dbSnapshots())
        .anyMatch(it -> it.dbSnapshotIdentifier().contains("-final-"));
    team.chandler("", "forget", "logicaldatabase/again").ok();
  }

  @Test
  @Thorough
  void aKafkaUserKeepsItsLoginAndACacheItsToken(Team team) {
    var user = "{kafkaCluster: " + team.rig().sharedCluster() + "}";
    team.declare("Cache", "a", "{}");
    team.provision("KafkaUser", "a", user);
    team.awaitReady("Cache", "a");
    var login = team.secret("a-kafkauser");
    var cache = team.secret("a-cache");

    rename(team, "KafkaUser", "a", "b", user);
    rename(team, "Cache", "a", "b", "{}");

    assertThat(team.secret("b-kafkauser"))
        .containsEntry("username", login.get("username"))
        .containsEntry("password", login.get("password"));
    assertThat(team.secret("b-cache"))
        .containsEntry("host", cache.get("host"))
        .containsEntry("password", cache.get("password"));
    team.assertNoDrift("KafkaUser", "b");
    team.delete("Cache", "b");
    assertThat(team.chandler("", "forget", "cache/b").ok()).doesNotContain("First remove");
  }
}
