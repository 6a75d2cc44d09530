package dev.chandler.recipes.init;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.tofu.hcl.Attribute;
import dev.chandler.tofu.hcl.Outline;
import dev.chandler.tofu.source.ModulePackage;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a module says about one of its variables or outputs, which a Ledger does not keep. */
public record Declaration(String description, boolean sensitive, boolean ephemeral) {
  /** The declarations of one type of block in the top module, by name. */
  public static SortedMap<String, Declaration> of(String type, ModulePackage module) {
    var attributes = new TreeMap<String, Map<String, Attribute>>();
    for (var path : module.configuration()) {
      var text = new String(requireNonNull(module.files().get(path)).getBytes(ISO_8859_1), UTF_8);
      Outline.of(new SourceFile(path, text))
          .blocks(type)
          .forEach(
              it ->
                  attributes
                      .computeIfAbsent(it.label(0), _ -> new HashMap<>())
                      .putAll(it.attributes()));
    }
    return new TreeMap<>(Maps.transformValues(attributes, Declaration::from));
  }

  private static Declaration from(Map<String, Attribute> attributes) {
    return new Declaration(
        Optional.ofNullable(attributes.get("description")).flatMap(Attribute::text).orElse(""),
        isSet(attributes, "sensitive"),
        isSet(attributes, "ephemeral"));
  }

  private static boolean isSet(Map<String, Attribute> attributes, String name) {
    return attributes.containsKey(name) && attributes.get(name).isTrue();
  }

  public boolean isSecret() {
    return sensitive || ephemeral;
  }

  /** The first sentence of the description, on one line. */
  String summary() {
    return description
        .replaceAll("[\\s\\p{C}\\p{Z}]+", " ")
        .strip()
        .replaceFirst("(?<!e\\.g|i\\.e)\\.( .*)?$", "");
  }
}
