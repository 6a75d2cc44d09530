package dev.chandler.cli.golden;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.RecipeSpec;
import dev.chandler.cli.Main;
import dev.chandler.core.Address;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Reference;
import dev.chandler.core.Step;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.recipes.RecipeManifests;
import dev.chandler.recipes.RecipeOutputs;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.StackStep;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Pins what each kind makes: its stacks, its Secret, its IAM policies, and the fingerprints,
 * requests and outputs that Ledgers store. A difference here is a change to users' clouds or pods
 * at the next upgrade. If it is meant, run {@code ./dev golden} and review the diff.
 */
class GoldenTest {
  private static final Path FOLDER = Path.of("src/test/resources/golden");
  private static final Password PASSWORD =
      new Password("Golden0password0", null, 1, false, "", 0, 0, false);
  private static final Map<String, String> EXPECTED = new TreeMap<>();
  private static final Map<Reference, Outputs> PROVEN = new HashMap<>();

  @BeforeAll
  static void render() throws IOException {
    var errors = new ArrayList<InputError>();
    for (var document :
        SourceFile.read(FOLDER.resolve("objects.yaml"), errors).orElseThrow().documents(errors)) {
      render(AllKinds.OFFLINE.get(document.tree().path("kind").asText()), document.tree());
    }
    assertThat(errors).isEmpty();
    EXPECTED.put("bootstrap.tf", bootstrap());
    EXPECTED.put(
        "bootstrap-databricks.tf", bootstrap("--databricks", "--boundary-allow=route53:Get*"));
    if (Boolean.getBoolean("chandler.rewrite")) {
      for (var file : EXPECTED.entrySet()) {
        Files.writeString(FOLDER.resolve(file.getKey()), file.getValue());
      }
    }
  }

  static Set<String> files() {
    return EXPECTED.keySet();
  }

  @ParameterizedTest
  @MethodSource("files")
  void isAsPinned(String file) {
    assertThat(FOLDER.resolve(file))
        .as("if this is meant, run ./dev golden")
        .hasContent(EXPECTED.get(file));
  }

  @Test
  void everyKindIsPinned() {
    assertThat(PROVEN.keySet().stream().map(Reference::kind).collect(toSet()))
        .containsExactlyInAnyOrderElementsOf(
            AllKinds.OFFLINE.stream().map(KindType::name).toList());
  }

  private static <S> void render(KindType<S, ?> kind, JsonNode object) {
    var name = object.path("name").asText();
    var spec = Json.convert(object.get("spec"), kind.specType());
    assertThat(kind.logic().problems(name, spec)).isEmpty();
    var address =
        new Address(
            "golden",
            spec instanceof PlacedSpec ? "111122223333" : "",
            kind.isCloud() ? "shop" : "",
            kind.name(),
            name);
    var references = Maps.toMap(kind.references(spec, true), PROVEN::get);
    var blueprint =
        kind.logic()
            .blueprint(
                spec,
                new BlueprintContext(
                    address,
                    1,
                    references,
                    Map.of(),
                    Outputs.NONE,
                    PASSWORD,
                    new ClusterClaim("cluster", 0),
                    null,
                    "",
                    List.of()));
    var outputs = blueprint.known().plus(made(spec, object));
    PROVEN.put(new Reference(kind.name(), name), outputs);

    var pinned = JsonNodeFactory.instance.objectNode();
    pinned.set("saved", tree(blueprint.save()));
    pinned.set("outputs", tree(blueprint.known()));
    blueprint
        .stages()
        .forEach(
            it ->
                pinned.withArrayProperty("stages").add(stage(it.name(), it.step().apply(outputs))));
    blueprint.binding().apply(outputs).ifPresent(it -> pinned.set("secret", tree(it)));
    EXPECTED.put(Ascii.toLowerCase(kind.name()) + "-" + name + ".json", Json.pretty(pinned));
  }

  private static Outputs made(Object spec, JsonNode object) {
    if (spec instanceof RecipeSpec recipe) {
      return Outputs.of(RecipeOutputs.fetch(recipe, RecipeManifests.SOURCES));
    }
    return object.has("made") ? Outputs.of(object.get("made")) : Outputs.NONE;
  }

  private static JsonNode stage(String name, Step step) {
    var stage =
        JsonNodeFactory.instance
            .objectNode()
            .put("name", name)
            .put("fingerprint", step.fingerprint());
    if (step instanceof StackStep stack) {
      new TreeMap<>(Rendering.of(stack.stack()))
          .forEach((file, text) -> stage.set(file, Json.read(text)));
    }
    if (!step.requests().isEmpty()) {
      stage.set("requests", tree(step.requests()));
    }
    return stage;
  }

  private static JsonNode tree(Object value) {
    return Json.read(Json.write(value));
  }

  private static String bootstrap(String... more) {
    var out = new StringWriter();
    var arguments =
        Lists.newArrayList(
            "account",
            "bootstrap",
            "--account-id=111122223333",
            "--region=eu-west-1",
            "--cluster=prod=https://oidc.example.com/id/A");
    arguments.addAll(List.of(more));
    assertThat(
            Main.commandLine()
                .setOut(new PrintWriter(out))
                .execute(arguments.toArray(String[]::new)))
        .isZero();
    return out.toString();
  }
}
