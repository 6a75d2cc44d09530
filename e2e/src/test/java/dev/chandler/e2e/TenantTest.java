package dev.chandler.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.bucket.BucketKind;
import dev.chandler.aws.cache.CacheKind;
import dev.chandler.aws.database.DatabaseKind;
import dev.chandler.aws.identity.IdentityKind;
import dev.chandler.aws.kafka.KafkaClusterKind;
import dev.chandler.aws.kafka.KafkaUserKind;
import dev.chandler.aws.queue.QueueKind;
import dev.chandler.aws.topic.TopicKind;
import dev.chandler.core.Address;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.sandbox.client.Cloud;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.StackStep;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TenantTest {
  @Test
  void aReferenceLeavesItsNamespaceOnlyForWhatIsShared(Team team, Team other) {
    other.provision("Bucket", "theirs", "{}");
    other.provision("Queue", "theirs", "{}");
    other.provision("Topic", "theirs", "{}");

    for (var kind : List.of("bucket", "queue", "topic")) {
      team.declare(
          "Identity",
          kind,
          "{access: [{%s: %s/theirs, level: Read}]}".formatted(kind, other.namespace()));
      team.await("Identity", kind, Reason.NotShared);
    }
    assertThat(team.rig().writes(team.prefix())).isEmpty();
    assertThatThrownBy(
            () -> team.declare("Identity", "a", "{access: [{bucket: '*', level: Read}]}"))
        .hasMessageContaining("spec.access[0].bucket");
    Map.of(
            "Identity",
            "{access: [{resource: %s, level: Read}]}",
            "Topic",
            "{kmsKey: resource/%s}",
            "Queue",
            "{deadLetter: {queue: %s}}",
            "Database",
            "{replicaOf: %s}",
            "Cache",
            "{passwordSecret: %s}")
        .forEach(
            (kind, spec) ->
                assertThatThrownBy(
                        () ->
                            team.declare(kind, "a", spec.formatted(other.namespace() + "/theirs")))
                    .hasMessageContaining("should match"));
    assertThatThrownBy(
            () -> team.create(team.podUsing("p", "secret/" + other.namespace() + "/theirs")))
        .hasMessageContaining("names a namespace");
    team.declare("Identity", "a", "{access: [{bucket: theirs, level: Read}]}");
    assertThat(team.await("Identity", "a", Reason.WaitingForDependency)).contains("does not exist");
  }

  @Test
  void anotherObjectsParameterGroupCannotBeUsed(Team team, Team other) {
    var theirs = other.provision("Cache", "a", "{}") + "-valkey8";
    team.declare("Cache", "a", "{parameterGroup: " + theirs + "}");
    assertThat(team.await("Cache", "a", Reason.InvalidSpec)).contains("spec.parameterGroup");
    assertThat(team.rig().writes(team.prefix())).isEmpty();
  }

  @Test
  void aForgedStatusGrantsNothing(Team team, Team other) {
    var theirs = other.provision("Bucket", "a", "{}");
    team.provision("Bucket", "a", "{}");
    team.object("Bucket", "a")
        .subresource("status")
        .patch(
            PatchContext.of(PatchType.JSON_MERGE), "{\"status\": {\"name\": \"" + theirs + "\"}}");

    team.provision("Identity", "app", "{access: [{bucket: a, level: ReadWrite}]}");

    assertThat(Cloud.refusal(() -> team.cloudAs("app").put(theirs, "k", "v")))
        .isEqualTo("AccessDenied");
  }

  @Test
  void overridesCannotLendOutTheOperatorsPower(Team team) {
    for (var argument :
        List.of(
            "managed_policy_arns",
            "inline_policy",
            "assume_role_policy",
            "permissions_boundary",
            "name",
            "tags",
            "provisioner",
            "count")) {
      team.declare("Identity", "a", "{overrides: {" + argument + ": '*'}}");
      assertThat(team.await("Identity", "a", Reason.InvalidSpec))
          .contains("spec.overrides." + argument);
    }
    assertThat(team.rig().calls(team.prefix())).isEmpty();

    var name =
        team.provision(
            "Identity",
            "a",
            "{overrides: {path: /team/, max_session_duration: 7200, description: '${file(\"/etc/hostname\")}'}}");

    var role = team.rig().cloud().iam().getRole(it -> it.roleName(name)).role();
    assertThat(role.description()).isEqualTo("${file(\"/etc/hostname\")}");
    assertThat(team.secret("a-identity")).containsEntry("role-arn", role.arn());
    assertThat(
            Json.read(URLDecoder.decode(role.assumeRolePolicyDocument(), UTF_8))
                .findValues("Principal"))
        .map(JsonNode::toString)
        .containsExactly("{\"AWS\":\"arn:aws:iam::123456789012:user/operator\"}");
  }

  @Test
  void anObjectTooDeepForTheOperatorToReadIsNeverStored(Team team) {
    var nested = "{\"a\":".repeat(3000) + "1" + "}".repeat(3000);
    var absurd =
        "{\"apiVersion\": \"chandler.dev/v1\", \"kind\": \"Bucket\", \"metadata\": {\"name\": \"deep\"}, \"spec\": {\"overrides\": "
            + nested
            + "}}";
    var path = "/apis/chandler.dev/v1/namespaces/" + team.namespace() + "/buckets?dryRun=All";

    var outcome =
        team.rig()
            .run(
                absurd,
                List.of(
                    Rig.TOOLS.resolve("bin/kubectl").toString(),
                    "create",
                    "--raw",
                    path,
                    "-f",
                    "-"));

    assertThat(outcome.failed(1)).contains("spec.overrides may be nested at most 5 deep");
  }

  @Test
  void aChosenNameMustHaveTheAccountsPrefix(Team team) {
    team.declareAccount("namePrefix: acme");
    team.declare("Bucket", "a", "{account: %1$s, name: %1$s-own}".formatted(team.namespace()));
    team.declare(
        "Bucket",
        "b",
        "{account: %1$s, name: %1$s-absent, adopt: true}".formatted(team.namespace()));

    assertThat(team.await("Bucket", "a", Reason.InvalidSpec)).contains("start with acme");
    assertThat(team.await("Bucket", "b", Reason.CannotAdopt)).contains("to adopt");
    assertThat(team.rig().writes(team.prefix())).isEmpty();
  }

  @Test
  void everyOverrideIsAnArgumentInTheProvidersSchema(Team team, @TempDir Path folder) {
    team.rig().chandler("render", "-f", "examples/shop", "--out", folder.toString()).ok();
    var tofu = Rig.TOOLS.resolve("bin/tofu").toString();
    var in = "-chdir=" + folder.resolve("shop.bucket.uploads");
    team.rig()
        .run("", List.of(tofu, in, "init", "-plugin-dir=" + Rig.TOOLS.resolve("plugins")))
        .ok();
    var resources =
        Json.read(team.rig().run("", List.of(tofu, in, "providers", "schema", "-json")).ok())
            .findValue("resource_schemas");

    for (var overrides :
        List.of(
            BucketKind.OVERRIDES,
            IdentityKind.OVERRIDES,
            QueueKind.OVERRIDES,
            TopicKind.OVERRIDES,
            CacheKind.OVERRIDES,
            DatabaseKind.OVERRIDES,
            KafkaClusterKind.OVERRIDES,
            KafkaUserKind.OVERRIDES)) {
      assertMatches(
          Json.read(overrides.schema()), resources.at("/" + overrides.resourceType() + "/block"));
    }
    assertAdoptionKeepsEveryOptionalArgument(resources);
  }

  /** Such an argument, if it is neither set nor ignored, would be taken off the resource. */
  private static void assertAdoptionKeepsEveryOptionalArgument(JsonNode resources) {
    var notSettings =
        Set.of(
            "timeouts",
            "force_destroy",
            "force_detach_policies",
            "force_overwrite_replica_secret",
            "password",
            "upgrade_storage_config",
            "blue_green_update",
            "restore_to_point_in_time",
            "s3_import",
            "snapshot_identifier");
    var computedBlocks = Set.of("inline_policy", "node_group_configuration");
    var account =
        Outputs.of(
            Map.of(
                "accountId",
                "1",
                "principal",
                "arn:aws:iam::1:root",
                "region",
                "us-east-1",
                "tags",
                Map.of()));
    for (var name : List.of("Queue", "Topic", "Cache", "Database", "KafkaCluster", "Identity")) {
      var main = adopting(AllKinds.OFFLINE.get(name), account);
      var block = resources.at("/" + main.type() + "/block");
      var optional =
          Stream.concat(
                  block
                      .path("attributes")
                      .propertyStream()
                      .filter(
                          it ->
                              it.getValue().path("optional").asBoolean()
                                  && !it.getValue().path("computed").asBoolean()),
                  block.path("block_types").propertyStream())
              .map(Map.Entry::getKey);
      assertThat(optional)
          .as(name)
          .filteredOn(it -> !notSettings.contains(it) && !computedBlocks.contains(it))
          .allMatch(
              it ->
                  main.arguments().values().containsKey(it)
                      || main.lifecycle().ignored().contains(it));
    }
  }

  private static <S> Resource adopting(KindType<S, ?> kind, Outputs account) {
    var context =
        new BlueprintContext(
            new Address("i", "1", "n", kind.name(), "a"),
            1,
            Map.of(new Reference("Account", "default"), account),
            Map.of(),
            Outputs.NONE,
            Password.UNCHOSEN,
            null,
            Json.read("{}"),
            "",
            List.of());
    var blueprint =
        kind.logic()
            .blueprint(Json.convert(Map.of("name", "a", "adopt", true), kind.specType()), context);
    return ((StackStep) blueprint.stages().getFirst().step().apply(blueprint.known()))
        .stack()
        .main();
  }

  private static void assertMatches(JsonNode listed, JsonNode block) {
    assertThat(listed.get("properties").properties())
        .isNotEmpty()
        .allSatisfy(
            argument -> {
              var schema = argument.getValue();
              var each = schema.has("items") ? schema.get("items") : schema;
              if (each.has("properties")) {
                assertMatches(each, block.at("/block_types/" + argument.getKey() + "/block"));
                return;
              }
              var real = block.at("/attributes/" + argument.getKey());
              var type = real.path("type").isArray() ? real.at("/type/1") : real.path("type");
              // The provider writes a boolean that may be unset as a string.
              var types =
                  Map.of(
                      "boolean",
                      List.of("bool", "string"),
                      "integer",
                      List.of("number"),
                      "string",
                      List.of("string"));
              assertThat(real.path("optional").asBoolean() || real.path("required").asBoolean())
                  .as(argument.getKey())
                  .isTrue();
              assertThat(real.path("type").isArray())
                  .as(argument.getKey())
                  .isEqualTo(schema.has("items"));
              assertThat(type.asText())
                  .as(argument.getKey())
                  .isIn(types.get(each.get("type").asText()));
            });
  }
}
