package dev.chandler.cli.kustomize;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.api.SecretKeyRef;
import dev.chandler.cli.input.FileOptions;
import dev.chandler.core.Json;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.WatchesObjects;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.kustomize.Kustomization;
import dev.chandler.manifests.kustomize.Kustomize;
import dev.chandler.manifests.names.KustomizeConfig;
import dev.chandler.manifests.names.NameField;
import dev.chandler.operator.kinds.AllKinds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds the list of name fields against the kinds' own logic and schemas, and against kustomize.
 */
class NameFieldTest {
  private static final String PROBE = "probe";
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Pattern NAMES_AN_OBJECT =
      Pattern.compile(
          "(?s).*(\\b[Tt]he name of an? [A-Z]|^A Secret |name of the service account|several service accounts).*");

  @Test
  void everyFieldThatAKindResolvesIsListed() {
    var found = new TreeMap<String, String>();
    for (var kind : AllKinds.OFFLINE.all()) {
      textFields(kind)
          .keySet()
          .forEach(
              path ->
                  target(kind, path, "resource/" + PROBE)
                      .map(_ -> NameField.IN_TEXT)
                      .or(() -> target(kind, path, PROBE))
                      .ifPresent(it -> found.put(kind.name() + " " + path, it)));
    }

    assertThat(found).hasSizeGreaterThan(45);
    assertThat(listed()).containsAllEntriesOf(found);
  }

  /** A password's Secret and a service account are no references to a kind's logic. */
  @Test
  void everyFieldThatIsDescribedAsAnObjectsNameIsListed() {
    var described = new TreeSet<String>();
    for (var kind : AllKinds.OFFLINE.all()) {
      textFields(kind)
          .forEach(
              (path, description) -> {
                if (NAMES_AN_OBJECT.matcher(description).matches()) {
                  described.add(kind.name() + " " + path);
                }
              });
    }

    assertThat(described).contains("Cache spec.passwordSecret", "Identity spec.serviceAccounts.[]");
    assertThat(listed().keySet()).containsAll(described);
  }

  @Test
  void everySecretKeyRefIsListed() throws NoSuchMethodException {
    var description =
        SecretKeyRef.class.getMethod("name").getAnnotation(JsonPropertyDescription.class).value();
    var references = new TreeMap<String, String>();
    for (var kind : AllKinds.OFFLINE.all()) {
      Maps.filterValues(textFields(kind), description::equals)
          .keySet()
          .forEach(path -> references.put(kind.name() + " " + path, "Secret"));
    }

    assertThat(references).containsKey("Recipe spec.secretValues.*.name");
    assertThat(listed()).containsAllEntriesOf(references);
  }

  @Test
  void kustomizeFollowsEveryFieldOfTheConfiguration(@TempDir Path root) {
    var objects = new StringBuilder();
    var fields = new HashMap<String, NameField>();
    for (var kind : AllKinds.OFFLINE.all()) {
      objects.append(UserFiles.object(kind.name(), PROBE, "{}"));
      for (var field : NameField.of(kind)) {
        var name = "user" + fields.size();
        fields.put("a-" + name + "-z", field);
        var spec = with(kind, field.pattern().text(), PROBE).path("spec");
        objects.append(UserFiles.object(kind.name(), name, spec.toString()));
      }
    }
    new UserFiles(root)
        .with("base/config.yaml", KustomizeConfig.of(AllKinds.OFFLINE))
        .with(
            "base/all.yaml",
            objects.toString(),
            "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: probe}}\n",
            "---\n{apiVersion: source.toolkit.fluxcd.io/v1, kind: Bucket, metadata: {name: probe}}")
        .with(
            "base/kustomization.yaml",
            """
            resources: [all.yaml]
            configurations: [config.yaml]
            secretGenerator: [{name: probe, literals: [a=b]}]
            configMapGenerator: [{name: probe, literals: [a=b]}]
            """)
        .with(
            "kustomization.yaml",
            "{resources: [base], namePrefix: a-, nameSuffix: -z, namespace: x}");
    var kubectl = Path.of(System.getProperty("chandler.tools"), "bin", "kubectl");
    var source = new Kustomization(root, new Kustomize(kubectl, "kustomize"));

    var built = FileOptions.READER.readSamples(List.of(source)).valid();

    var renamed =
        built.stream()
            .filter(it -> it.name().contains(PROBE))
            .collect(toMap(Manifest::kind, Manifest::name, (one, _) -> one));
    assertThat(renamed.get("Secret")).matches("a-probe-z-\\w{10}");
    assertThat(built)
        .filteredOn(it -> fields.containsKey(it.name()))
        .hasSize(fields.size())
        .allSatisfy(
            it -> {
              var field = fields.get(it.name());
              assertThat(field.pattern().find(it.tree()).values())
                  .as("%s %s", it.kind(), field)
                  .containsExactly(field.kustomizeFollows() ? renamed.get(field.target()) : PROBE);
            });
  }

  private static Map<String, String> listed() {
    var listed = new TreeMap<String, String>();
    for (var kind : AllKinds.OFFLINE.all()) {
      NameField.of(kind)
          .forEach(it -> listed.put(kind.name() + " " + it.pattern().text(), it.target()));
    }
    return listed;
  }

  /**
   * The kind of the object that a spec refers to by the probe's name, if the field has this text.
   */
  private static <S> Optional<String> target(KindType<S, ?> kind, String path, String text) {
    var references = new ArrayList<Reference>();
    try {
      var spec = Json.convert(with(kind, path, text).path("spec"), kind.specType());
      references.addAll(kind.references(spec, true));
      if (kind.logic() instanceof WatchesObjects<S> logic) {
        references.addAll(logic.watched("user", spec));
      }
    } catch (RuntimeException needsAnotherFieldToo) {
      // What was found up to here still counts.
    }
    return references.stream()
        .filter(it -> PROBE.equals(it.name()) || (Api.NAMESPACE + "/" + PROBE).equals(it.name()))
        .map(Reference::kind)
        .findFirst();
  }

  /** An object with this field, and with whatever its schema requires beside it. */
  private static JsonNode with(KindType<?, ?> kind, String path, String text) {
    return with(kind.schema(), Splitter.on('.').splitToList(path), text);
  }

  private static JsonNode with(JsonNode schema, List<String> steps, String text) {
    if (steps.isEmpty()) {
      return NODES.textNode(text);
    }
    var step = steps.getFirst();
    var rest = steps.subList(1, steps.size());
    if (step.equals("[]")) {
      return NODES.arrayNode().add(with(schema.path("items"), rest, text));
    }
    var object = NODES.objectNode();
    for (var required : schema.path("required")) {
      var other = schema.path("properties").path(required.asText());
      if (other.path("type").asText().equals("string")) {
        object.put(required.asText(), other.at("/enum/0").asText("other"));
      }
    }
    return step.equals("*")
        ? object.set("key", with(schema.path("additionalProperties"), rest, text))
        : object.set(step, with(schema.path("properties").path(step), rest, text));
  }

  /** The description of each field that takes any text, by its pattern. */
  private static Map<String, String> textFields(KindType<?, ?> kind) {
    return textFields(kind.schema().at("/properties/spec"), "spec", "")
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static Stream<Map.Entry<String, String>> textFields(
      JsonNode schema, String path, String inherited) {
    var description = schema.path("description").asText(inherited);
    if (schema.path("type").asText().equals("string")) {
      return schema.has("enum") ? Stream.empty() : Stream.of(Map.entry(path, description));
    }
    if (schema.has("items")) {
      return textFields(schema.get("items"), path + ".[]", description);
    }
    if (schema.has("additionalProperties")) {
      return textFields(schema.get("additionalProperties"), path + ".*", description);
    }
    return schema
        .path("properties")
        .propertyStream()
        .flatMap(it -> textFields(it.getValue(), path + "." + it.getKey(), ""));
  }
}
