package dev.chandler.importers.module;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.RecipeSpec;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.AccountEntries;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Target;
import dev.chandler.importers.estate.Translation;
import dev.chandler.importers.terraform.StateReader;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.recipes.RecipeManifests;
import dev.chandler.recipes.RecipeOutputs;
import dev.chandler.recipes.state.ModuleState;
import dev.chandler.recipes.state.StateEntry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A module's instances in a state, as Resources. */
class ModuleTranslatorTest {
  private static final String MODULE =
      """
      variable "name" { type = string }
      variable "tags" { default = {} }
      variable "size" { default = 1 }
      variable "fixed" { default = 1 }
      variable "closed" { default = 1 }
      variable "admin_password" { default = "" }
      variable "login" { default = "" }
      resource "aws_sqs_queue" "this" {}
      resource "random_password" "this" {}
      """;

  private static final String ROOT =
      """
      variable "env" { default = "dev" }
      variable "zones" { default = ["a", "b"] }
      variable "hidden" {
        default   = "hunter2"
        sensitive = true
      }
      locals {
        sizes  = { eu = { size = 3 } }
        circle = local.circle
      }
      module "q" {
        source   = "./q"
        for_each = local.sizes
        %s
      }
      """;

  @TempDir Path folder;

  private final List<String> resources = new ArrayList<>();
  private String imports = "";

  private static JsonNode yaml(String fields) {
    var documents = new SourceFile("test", "---\n{" + fields + "}").documents(new ArrayList<>());
    return Json.read(documents.getFirst().tree().toString());
  }

  private void add(String module, String type, String instance) {
    resources.add(
        "{module: '%s', mode: managed, type: %s, name: this, provider: provider.%s, instances: [{%s}]}"
            .formatted(module, type, type.replaceFirst("_.*", ""), instance));
  }

  private void addQueue(String module, String name, String tags) {
    add(
        module,
        "aws_sqs_queue",
        "attributes: {name: %1$s, arn: 'arn:aws:sqs:eu-west-1:111122223333:%1$s', tags: {%2$s}}"
            .formatted(name, tags));
  }

  private Translation translate(String call) throws IOException {
    var text = yaml("version: 4, resources: " + resources).toString();
    var state = StateReader.read("state", new ByteArrayInputStream(text.getBytes(UTF_8)));
    var spec =
        yaml(
            "inputs: [size, admin_password], secretInputs: [login], values: {fixed: 2}, imports: [%s], module: {files: {main.tf: %s}}"
                .formatted(imports, Json.write(MODULE)));
    var recipe = RecipeOutputs.fetch(Json.convert(spec, RecipeSpec.class), RecipeManifests.SOURCES);
    var translator =
        new ModuleTranslator(
            List.of(state),
            List.of(new CallRecipe(call, "queue", recipe)),
            Optional.of(folder).filter(it -> Files.exists(it.resolve("main.tf"))));
    return Translation.of(new Estate(state.instances()), Target.of("shop"), List.of(translator));
  }

  @Test
  void eachInstanceTakesItsOwnResourcesAndThoseOfItsChildren() throws IOException {
    imports = "{to: aws_sqs_queue.this, id: '{{ name }}-work'}";
    addQueue("module.a[0].module.q[\"x.y\"]", "x-work", "team: shop, Name: x");
    addQueue("module.a[0].module.q[\"x.y\"].module.dead", "x-dead", "team: shop, Name: dead");
    add(
        "module.a[0].module.q[\"x.y\"]",
        "random_password",
        "schema_version: 3, attributes: {result: hunter2}");
    addQueue("module.a[1].module.q[\"z\"]", "z-work", "");
    addQueue("module.a[1].module.queue", "other", "");
    var translation = translate("module.a.module.q");

    assertThat(translation.objects()).extracting(it -> it.name()).containsExactly("x", "z");
    assertThat(translation.staying()).singleElement().asString().contains("module.queue");
    assertThat(new AccountEntries(translation.objects()).lines().toString())
        .contains("name: \"x\"", "name: \"x-work\"", "name: \"x-dead\"")
        .doesNotContain("other");
    var first = translation.objects().getFirst();
    assertThat(first.spec())
        .isEqualTo(
            yaml(
                "account: default, region: eu-west-1, name: x, adopt: true, deletionPolicy: Retain, recipe: queue, tags: {team: shop}, stateSecret: {name: x-resource-imported, key: state}"));
    assertThat(first.remarks()).singleElement().asString().contains("to do", "--config", "size");
    var entries = ModuleState.unpack(first.secret().get("state").getBytes(UTF_8)).entries();
    assertThat(entries)
        .extracting(StateEntry::address)
        .containsExactly(
            "module.this.aws_sqs_queue.this",
            "module.this.module.dead.aws_sqs_queue.this",
            "module.this.random_password.this");
    assertThat(entries.getLast().instance())
        .isEqualTo(yaml("schema_version: 3, attributes: {result: hunter2}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      size = -1.5                          | inputs: {size: -1.5}         |
      size = each.value.size               | inputs: {size: 3}            |
      size = local.sizes[each.key]["size"] | inputs: {size: 3}            |
      size = "${var.env}-${each.key}"      | inputs: {size: prod-eu}      |
      size = { a = [var.zones[1], true] }  | inputs: {size: {a: [b, true]}} |
      size = toset(var.zones)              | inputs: {size: [a, b]}       |
      size = "$${a}"                       | inputs: {size: '${a}'}       |
      size = null                          | nulls: [size]                |
      size = 1 + 2                         |                              | set inputs.size
      size = var.env == "a" ? 1 : 2        |                              | set inputs.size
      size = [for it in var.zones : it]    |                              | set inputs.size
      size = "${upper(var.env)}"           |                              | set inputs.size
      size = aws_vpc.main.id               |                              | set inputs.size
      size = local.circle                  |                              | set inputs.size
      size = "a${var.hidden}"              |                              | may be a secret
      size = { password = "hunter2" }      |                              | may be a secret
      admin_password = "hunter2"           |                              | may be a secret
      closed = 1                           |                              | sets closed, and the Recipe does not
      login = var.hidden                   | secretInputs: {login: {name: prod-q-resource-imported, key: input.login}} |
      """)
  void anArgumentIsTakenOnlyIfItIsAConstantAndNoSecret(String argument, String fields, String task)
      throws IOException {
    Files.writeString(
        folder.resolve("main.tf"),
        ROOT.formatted("name = \"${var.env}-q\"\nfixed = 2\n" + argument));
    Files.writeString(folder.resolve("terraform.tfvars"), "env = \"test\"");
    Files.writeString(folder.resolve("a.auto.tfvars.json"), "{\"env\": \"prod\"}");
    addQueue("module.q[\"eu\"]", "prod-q-work", "");
    var draft = translate("module.q").objects().getFirst();

    assertThat(draft.spec().path("name").asText()).isEqualTo("prod-q");
    assertThat(draft.spec().deepCopy().retain("inputs", "nulls", "secretInputs"))
        .isEqualTo(yaml(fields == null ? "" : fields));
    assertThat(draft.remarks())
        .hasSize(task == null ? 0 : 1)
        .allMatch(it -> it.message().contains(task));
    assertThat(draft.manifest() + " " + draft.remarks()).doesNotContain("hunter2");
  }

  @Test
  void aNestedCallGetsWhatItsCallerWasGiven() throws IOException {
    Files.writeString(folder.resolve("main.tf"), ROOT.formatted("wanted = each.value.size"));
    Files.writeString(
        Files.createDirectory(folder.resolve("q")).resolve("main.tf"),
        "module \"inner\" {\n count = 2\n name = \"q${count.index}\"\n size = var.wanted\n}");
    addQueue("module.q[\"eu\"].module.inner[1]", "q1-work", "");
    var draft = translate("module.q.module.inner").objects().getFirst();

    assertThat(draft.spec().deepCopy().retain("name", "inputs"))
        .isEqualTo(yaml("name: q1, inputs: {size: 3}"));
    assertThat(draft.remarks()).singleElement().asString().contains("the Recipe sets", "fixed");
  }

  @Test
  void anInstanceStaysWholeIfAnyPartCannotMove() throws IOException {
    var noise = new byte[200 << 10];
    new Random(1).nextBytes(noise);
    for (int i = 0; i < 3; i++) {
      addQueue("module.q[" + i + "]", "q" + i, "");
    }
    add("module.q[0]", "random_password", "status: tainted, attributes: {}");
    add("module.q[1]", "aws_sns_topic", "attributes: {}");
    add(
        "module.q[2]",
        "random_password",
        "attributes: {result: '" + Base64.getEncoder().encodeToString(noise) + "'}");
    var translation = translate("module.q");

    assertThat(translation.objects()).isEmpty();
    assertThat(translation.staying().toString())
        .contains(
            "since module.q[0].random_password.this stays", "has no aws_sns_topic", "can take 180");
  }

  @Test
  void anAddressThatNamesNoModuleIsRefused() {
    addQueue("module.q", "q", "");

    assertThatThrownBy(() -> translate("module.queue")).hasMessageContaining("no resource is in");
    assertThatThrownBy(() -> translate("q")).hasMessageContaining("is not the address of a module");
  }
}
