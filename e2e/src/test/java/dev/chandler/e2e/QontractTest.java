package dev.chandler.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/guides/qontract.md, over resources and a state that stock OpenTofu has made. */
@Thorough
class QontractTest {
  private static final String PASSWORD = Specimen.OLD_PASSWORD;
  private static final String NAMESPACE =
      """
      name: TEAM
      cluster: {$ref: /openshift/prod-1/cluster.yml}
      app: {$ref: /services/shop/app.yml}
      environment: {$ref: /products/store/production.yml}
      managedExternalResources: true
      externalResources:
      - provider: aws
        provisioner: {$ref: /aws/acme-prod/account.yml}
        resources:
        - {provider: elasticache, identifier: TEAM-carts, defaults: /terraform/redis.yml, parameter_group: /terraform/redis-parameters.yml, output_resource_name: redis}
        - {provider: rds, identifier: TEAM-orders, overrides: {name: orders}, output_resource_name: db}
        - {provider: rds, identifier: TEAM-reports, defaults: /terraform/postgres.yml, replica_source: TEAM-orders, output_resource_name: replica}
        - {provider: s3, identifier: TEAM-uploads, defaults: /terraform/bucket.yml, output_resource_name: s3}
        - {provider: sqs, identifier: TEAM-jobs, specs: [{defaults: /terraform/queue-dead-letters.yml, queues: [{key: MAIL, value: TEAM-mail}]}], output_resource_name: sqs}
        - {provider: s3-sqs, identifier: TEAM-inbox, output_resource_name: inbox}
        - {provider: dynamodb, identifier: TEAM-tables, specs: [{defaults: /terraform/table.yml, tables: [{key: COUPONS, value: TEAM-coupons}]}], output_resource_name: tables}
        - {provider: aws-iam-role, identifier: TEAM-worker, assume_role: {AWS: ['arn:aws:iam::444455556666:root']}, assume_condition: {StringEquals: {'sts:ExternalId': x}}, output_resource_name: role}
        - {provider: msk, identifier: TEAM-events, defaults: /terraform/kafka.yml, users: [{name: billing, secret: {path: a/b, field: all}}], output_resource_name: msk}
      """;

  @Test
  void whatMovesKeepsItsSecretsAndPasswordsAndLeavesTheOldState(Team team, @TempDir Path folder)
      throws Exception {
    var rig = team.rig();
    var id = team.namespace();
    var tree = folder.resolve("tree");
    rig.run("", List.of("cp", "-r", "examples/qontract", tree.toString())).ok();
    Files.writeString(
        tree.resolve("data/services/shop/namespaces/team.yml"),
        "$schema: /openshift/namespace-1.yml\n" + NAMESPACE.replace("TEAM", id));
    makeOldResources(team, folder);
    var cache = rig.cloud().cache(id + "-carts").nodeGroups().getFirst().primaryEndpoint();
    var userKeys = Map.of("aws_access_key_id", "AKIAOLD", "aws_secret_access_key", "old");
    var old =
        Map.of(
            "redis",
            Map.of("db.endpoint", cache.address(), "db.port", "6379", "db.auth_token", PASSWORD),
            "db",
            databaseKeys(team, "orders"),
            "replica",
            databaseKeys(team, "reports"),
            "s3",
            userKeys,
            "sqs",
            userKeys,
            "inbox",
            userKeys,
            "tables",
            Map.of(
                "COUPONS",
                id + "-coupons",
                "aws_region",
                "us-east-1",
                "endpoint",
                "https://dynamodb.us-east-1.amazonaws.com"),
            "role",
            Map.<String, String>of(),
            "msk",
            Map.<String, String>of());
    old.forEach(team::createSecret);
    team.createSecret(
        id + "-events-billing-login", Map.of("username", "billing", "password", PASSWORD));
    int before = rig.writes(team.prefix()).size();
    var command = "import qontract " + tree + " --namespace " + id + " --account acme-prod=default";

    var manifests = rig.chandler(command.split(" ")).ok();
    rig.run(
            manifests,
            List.of(
                Rig.TOOLS.resolve("bin/kubectl").toString(),
                "apply",
                "--validate=false",
                "--cache-dir=" + rig.file("kubectl"),
                "-f",
                "-"))
        .ok();
    for (var each :
        List.of(
            "Cache carts",
            "Database orders",
            "Database reports",
            "Bucket uploads",
            "Queue mail",
            "Bucket inbox",
            "Queue inbox-sqs",
            "Resource coupons",
            "Identity worker",
            "KafkaCluster events",
            "KafkaUser events-billing")) {
      var kind = each.replaceAll(" .*", "");
      var name = id + each.replaceAll(".* ", "-");
      team.await(kind, name, Reason.AwaitingApproval);
      team.approve(kind, name);
    }

    assertThat(rig.writes(team.prefix()).stream().skip(before))
        .as("nothing is remade or restarted")
        .noneMatch(
            it ->
                it.matches(
                    "Delete.*|Create(Replication|DB|Bucket|Queue|Cluster|Configuration|Table).*|Update(Table|Cluster|Config|Broker|Security|Monitoring).*|ModifyReplicationGroup|ModifyDBInstance|Reboot.*"));
    List.of("redis", "db", "replica", "tables")
        .forEach(name -> assertThat(team.secret(name)).isEqualTo(old.get(name)));
    assertThat(team.secret("s3"))
        .containsAllEntriesOf(userKeys)
        .containsEntry("bucket", id + "-uploads");
    assertThat(team.secret("sqs"))
        .containsAllEntriesOf(userKeys)
        .containsKeys("MAIL", "aws_region");
    assertThat(team.secret("inbox"))
        .containsAllEntriesOf(userKeys)
        .containsKeys("bucket", id + "-inbox-sqs");
    assertThat(team.secret("role")).containsOnlyKeys("role_arn");
    assertThat(team.secret("role").get("role_arn")).endsWith(":role/" + id + "-worker");
    assertThat(team.secret("msk").get("bootstrap_brokers_sasl_scram")).contains(":9096");
    assertThat(old.keySet())
        .allSatisfy(
            name ->
                assertThat(team.secretResource(name).require().getMetadata().getAnnotations())
                    .containsEntry("qontract.integration", "chandler"));
    assertThat(team.clients(id + "-carts-cache").<String>redis(it -> it.ping())).isEqualTo("PONG");
    assertThat(team.clients(id + "-orders-database").sql("select current_database()"))
        .isEqualTo("orders");
    team.clients(id + "-events-billing-kafkauser").createTopic("still-open");
    team.declare(
        "KafkaUser",
        "new",
        "{kafkaCluster: " + id + "-events, topics: [{prefix: still-, level: Read}]}");
    assertThat(team.await("KafkaCluster", id + "-events", Reason.AwaitingApproval))
        .as("Chandler's own user gets the key that the others have")
        .contains("adopt aws_kms_key.scram");
    team.approve("KafkaCluster", id + "-events");
    assertThat(team.await("KafkaUser", "new", Reason.AwaitingApproval))
        .contains("restrict TOPIC still-*", "cut off");

    var script =
        "terraform() { "
            + Rig.TOOLS.resolve("bin/tofu")
            + " \"$@\"; }; cd "
            + folder
            + "\n"
            + rig.chandler((command + " --state-rm").split(" ")).ok();
    rig.run("", List.of("sh", "-c", script)).ok();
    assertThat(tofu(team, folder, "state", "list").lines())
        .as("the account's own, and a group that an entry which stays uses too")
        .containsExactly(
            "aws_db_subnet_group.private",
            "aws_elasticache_parameter_group.redis7-lru",
            "aws_elasticache_subnet_group.private");
  }

  private static Map<String, String> databaseKeys(Team team, String name) {
    var host = team.rig().cloud().database(team.prefix() + name).endpoint().address();
    return Map.of(
        "db.host",
        host,
        "db.port",
        "5432",
        "db.name",
        "orders",
        "db.user",
        "postgres",
        "db.password",
        PASSWORD);
  }

  private static void makeOldResources(Team team, Path folder) throws IOException {
    var root = Files.createDirectory(folder.resolve("acme-prod"));
    var network = team.rig().network();
    Files.writeString(
        root.resolve("main.tf"),
        Resources.toString(Resources.getResource("qontract-state.tf"), UTF_8)
            .replace("TEAM", team.namespace()));
    Files.writeString(
        root.resolve("terraform.tfvars.json"),
        Json.write(
            Map.of(
                "endpoint",
                team.rig().gateway().address().toString(),
                "password",
                PASSWORD,
                "subnets",
                network.subnetIds(),
                "groups",
                network.clientSecurityGroupIds())));
    tofu(team, folder, "init", "-plugin-dir=" + Rig.TOOLS.resolve("plugins"));
    tofu(team, folder, "apply", "-auto-approve", "-no-color");
  }

  private static String tofu(Team team, Path folder, String... arguments) {
    return Outcome.of(
            Rig.io(team.rig().sandbox::operatorEnvironment),
            "",
            Lists.asList(
                Rig.TOOLS.resolve("bin/tofu").toString(),
                "-chdir=" + folder.resolve("acme-prod"),
                arguments))
        .ok();
  }
}
