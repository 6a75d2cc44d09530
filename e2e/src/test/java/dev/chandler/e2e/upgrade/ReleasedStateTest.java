package dev.chandler.e2e.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.aws.identity.CredentialFiles;
import dev.chandler.core.Address;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.LedgerStore;
import dev.chandler.core.Stage;
import dev.chandler.e2e.rig.Team;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.ledger.SecretLedgerStore;
import dev.chandler.reconciler.RecordedResources;
import dev.chandler.sdk.deploy.ModuleNames;
import dev.chandler.sdk.store.ClusterStore;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What each release stored opens whole under today's code. {@link UpgradeCheck} is the long form.
 */
class ReleasedStateTest {
  static Stream<Path> samples() throws IOException {
    try (var files = Files.list(Sample.FOLDER)) {
      return files.toList().stream();
    }
  }

  @ParameterizedTest
  @MethodSource("samples")
  void everyLedgerGivesTheSameNamesSecretsAndResources(Path file, Team team) throws IOException {
    var sample = Sample.read(file);
    var kube = team.rig().kube();
    sample.ledgers().forEach(it -> kube.resource(it).inNamespace(team.namespace()).create());
    var cluster = new SecretLedgerStore(kube, team.namespace());
    var key = new LedgerKey(sample.key());
    cluster.labelOlderRecords();
    var records = kube.secrets().inNamespace(team.namespace()).withLabel(Api.GROUP + "/ledger");
    assertThat(records.list().getItems())
        .isNotEmpty()
        .allMatch(it -> it.getMetadata().getLabels().containsKey(Api.GROUP + "/namespace"));

    var ledgers =
        cluster.list().stream()
            .map(
                it ->
                    it.remote().isEmpty()
                        ? new Ledger(it.address(), cluster, key)
                        : new Ledger(
                            it.address(),
                            cluster,
                            key,
                            Optional.of(
                                new LedgerStore.Stored(
                                    sample.bucket().get(it.address().path()), ""))))
            .toList();

    assertThat(ledgers.stream().map(it -> it.address().kind()).distinct()).hasSize(14);
    assertThat(cluster.list()).anyMatch(it -> it.remote().isPresent());
    ledgers.forEach(it -> check(AllKinds.OFFLINE.get(it.address().kind()), it, sample));
    assertThat(find(ledgers, "rotating").password().alone()).as("in mid-rotation").isFalse();
    assertThat(find(ledgers, "held").isProven("queue")).isFalse();
    assertThat(
            new RecordedResources(AllKinds.OFFLINE.get("Bucket"), find(ledgers, "retained")).name())
        .startsWith("chandler-shop-retained-");
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aPolicyModulesStoreOpens(Path file, Team team) throws IOException {
    team.rig().kube().resource(Sample.read(file).store()).inNamespace(team.namespace()).create();

    var store =
        new ClusterStore(
            team.rig().kube(), team.namespace(), ModuleNames.store("team-labels"), _ -> {});

    assertThat(store.read()).containsEntry("started 0", "né");
  }

  private static LedgerEntry find(List<Ledger> ledgers, String name) {
    return ledgers.stream()
        .filter(it -> it.address().name().equals(name))
        .findFirst()
        .orElseThrow()
        .entry();
  }

  private static <S> void check(KindType<S, ?> kind, Ledger ledger, Sample sample) {
    var address = ledger.address();
    var entry = ledger.entry();
    var blueprint = kind.lastBlueprint(ledger).orElseThrow();
    var name =
        sample.names().get(address.namespace() + "/" + address.kind() + "/" + address.name());
    if (name != null) {
      assertThat(blueprint.known().text("name")).as("%s", address).contains(name);
    }
    var secret = address.namespace() + "/" + Api.filesSecret(address.kind(), address.name());
    if (sample.secrets().containsKey(secret)) {
      var binding = blueprint.binding().apply(entry.proven().outputs()).orElseThrow();
      // A workload rolls when any other key changes.
      assertThat(steady(binding.files()))
          .as(secret)
          .isEqualTo(steady(sample.secrets().get(secret)));
      assertThat(binding.variables()).as(secret).isEqualTo(sample.secrets().get(secret + "-env"));
    }
    assertThat(blueprint.stages())
        .map(Stage::name)
        .as("%s", address)
        .containsAll(entry.stages().keySet());
    blueprint
        .steps(entry)
        .forEach(
            (stage, step) -> {
              if (step instanceof StackStep stack && !address.name().equals("held")) {
                entry
                    .stored(stage.name(), StackStep.STATE)
                    .ifPresent(state -> checkNothingIsReplaced(address, stack.stack(), state));
              }
            });
  }

  /** The stack has the state's resources, each under its name and with its plain arguments. */
  private static void checkNothingIsReplaced(Address address, Stack stack, String state) {
    var stored =
        Json.read(state)
            .path("resources")
            .valueStream()
            .map(it -> it.path("type").asText() + "." + it.path("name").asText())
            .toList();
    if (stack.module() == null) {
      assertThat(stack.resources())
          .map(it -> it.address())
          .as("%s", address)
          .containsExactlyInAnyOrderElementsOf(stored);
    }
    for (var resource : stack.resources()) {
      var attributes = Engine.attributesIn(state).apply(resource.address());
      if (resource.lookup() != null) {
        assertThat(resource.lookup().idIn(attributes)).isEqualTo(resource.lookup().id());
      }
      resource
          .arguments()
          .values()
          .forEach(
              (argument, value) -> {
                var plain =
                    value instanceof Number
                        || value instanceof Boolean
                        || (value instanceof String text && !text.startsWith("{"));
                if (plain && !resource.lifecycle().ignored().contains(argument)) {
                  assertThat(attributes.path(argument).asText())
                      .as("%s %s.%s", address, resource.address(), argument)
                      .isEqualTo(value.toString());
                }
              });
    }
  }

  private static Map<String, String> steady(Map<String, String> files) {
    return Maps.filterKeys(files, it -> !it.equals(CredentialFiles.GENERATION));
  }
}
