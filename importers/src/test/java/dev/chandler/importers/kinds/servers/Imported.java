package dev.chandler.importers.kinds.servers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Target;
import dev.chandler.importers.estate.Translation;
import dev.chandler.importers.kinds.Translators;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The translation of an estate that is written as YAML, from each address to its attributes. */
record Imported(Translation translation) {

  /** The attribute {@code needs} stands for the resource's dependencies. */
  static Imported of(String estate) {
    var instances =
        yaml(estate)
            .propertyStream()
            .map(
                it ->
                    new Instance(
                        "",
                        "",
                        it.getKey().replaceFirst("[.].*", ""),
                        it.getKey().replaceFirst(".*[.]", ""),
                        "",
                        "",
                        it.getValue().path("needs").valueStream().map(JsonNode::asText).toList(),
                        it.getValue()))
            .toList();
    return new Imported(Translation.of(new Estate(instances), Target.of("shop"), Translators.ALL));
  }

  static JsonNode yaml(String text) {
    try {
      return new YAMLMapper().readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Draft object(String name) {
    return translation.objects().stream()
        .filter(it -> it.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + name + ": " + translation.remarks()));
  }

  /** Checks an object's fields, apart from those that every kind has. */
  void assertSpec(String name, String expected) {
    JsonNode spec =
        object(name)
            .spec()
            .deepCopy()
            .remove(List.of("account", "region", "name", "adopt", "deletionPolicy"));
    assertThat(spec).isEqualTo(yaml(expected));
  }

  List<String> released() {
    return translation.taken().stream().map(Instance::address).toList();
  }

  /** The remarks of one kind, a line for each. */
  String remarks(Remark.Kind kind) {
    return String.join(
        "\n",
        translation.remarks().stream()
            .filter(it -> it.kind() == kind)
            .map(it -> it.place() + " " + it.message())
            .toList());
  }
}
