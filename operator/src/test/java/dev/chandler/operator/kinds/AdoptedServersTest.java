package dev.chandler.operator.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Address;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.manifests.KindType;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An adoption adds nothing unasked, but what an earlier release has added stays in the stack. */
class AdoptedServersTest {
  private static final String ADOPTING = "\"name\": \"old\", \"adopt\": true";
  private static final String CLUSTER = "{" + ADOPTING + "}";
  private static final String USER = "{\"kafkaCluster\": \"a\", " + ADOPTING + "%s}";
  private static final Outputs PROVEN = new Outputs(Map.of("adopted", true));
  private static final Password FOUND =
      new Password("Old0password1", null, 1, true, "", 0, 0, false);

  private static final Outputs ACCOUNT =
      new Outputs(
          Map.of(
              "accountId", "111122223333",
              "principal", "arn:aws:iam::111122223333:role/chandler",
              "region", "eu-west-1",
              "tags", Map.of()));

  private final Map<Reference, Outputs> references =
      new HashMap<>(Map.of(new Reference("Account", "default"), ACCOUNT));

  @Test
  void aClusterHasChandlersUserOnlyIfAnEarlierReleaseAdoptedIt() {
    var first = blueprint("KafkaCluster", CLUSTER, Map.of(), Outputs.NONE);

    assertThat(types(first)).doesNotContain("aws_kms_key", "aws_secretsmanager_secret");
    assertThat(types(blueprint("KafkaCluster", CLUSTER, first.save(), PROVEN)))
        .isEqualTo(types(first));
    assertThat(types(blueprint("KafkaCluster", CLUSTER, Map.of(), PROVEN)))
        .contains("aws_kms_key", "aws_secretsmanager_secret");
  }

  @Test
  void aUserKeepsItsSecretAsItIsAndAsksForChandlersUserOnlyForAcls() {
    var cluster = new Reference("KafkaCluster", "a");
    references.put(cluster, blueprint("KafkaCluster", CLUSTER, Map.of(), Outputs.NONE).known());

    var plain = blueprint("KafkaUser", USER.formatted(""), Map.of(), Outputs.NONE);
    var withAcls =
        blueprint("KafkaUser", USER.formatted(", \"groups\": [\"a\"]"), plain.save(), PROVEN);

    assertThat(types(plain))
        .containsExactly("aws_secretsmanager_secret", "aws_msk_single_scram_secret_association");
    assertThat(stack(plain).main().lifecycle().ignored()).contains("kms_key_id");
    assertThat(plain.stages()).extracting(Stage::name).doesNotContain("administrator");
    assertThat(withAcls.stages()).extracting(Stage::name).startsWith("administrator");

    references.put(cluster, blueprint("KafkaCluster", CLUSTER, Map.of(), PROVEN).known());
    assertThat(types(blueprint("KafkaUser", USER.formatted(""), Map.of(), PROVEN)))
        .contains("aws_secretsmanager_secret_version", "aws_secretsmanager_secret_policy");
  }

  @Test
  void aReplicaFollowsItsSourcesStorageOnlyFromTheNextChange() {
    var replica = "{\"replicaOf\": \"a\", \"storageGiB\": 50, " + ADOPTING + "}";
    sourceHas(100);
    var first = blueprint("Database", replica, Map.of(), Outputs.NONE);

    assertThat(storage(first)).isEqualTo(50);
    assertThat(storage(blueprint("Database", replica, first.save(), PROVEN))).isEqualTo(50);
    assertThat(storage(blueprint("Database", replica, Map.of(), PROVEN))).isEqualTo(100);
    sourceHas(200);
    assertThat(storage(blueprint("Database", replica, first.save(), PROVEN))).isEqualTo(200);
  }

  private void sourceHas(int gibibytes) {
    var spec = "{\"storageGiB\": " + gibibytes + ", " + ADOPTING + "}";
    references.put(
        new Reference("Database", "a"), blueprint("Database", spec, Map.of(), PROVEN).known());
  }

  private Blueprint blueprint(String kind, String spec, Map<String, String> saved, Outputs proven) {
    var address = new Address("test", "111122223333", "shop", kind, "a");
    return blueprint(
        AllKinds.OFFLINE.get(kind),
        spec,
        new BlueprintContext(address, 1, references, saved, proven, FOUND));
  }

  private static <S> Blueprint blueprint(
      KindType<S, ?> kind, String spec, BlueprintContext context) {
    return kind.logic().blueprint(Json.read(spec, kind.specType()), context);
  }

  private static Stack stack(Blueprint blueprint) {
    return blueprint.stages().stream()
        .map(it -> it.step().apply(blueprint.known()))
        .filter(StackStep.class::isInstance)
        .map(it -> ((StackStep) it).stack())
        .findFirst()
        .orElseThrow();
  }

  private static List<String> types(Blueprint blueprint) {
    return stack(blueprint).resources().stream().map(Resource::type).toList();
  }

  private static Object storage(Blueprint blueprint) {
    return stack(blueprint).main().arguments().values().get("allocated_storage");
  }
}
