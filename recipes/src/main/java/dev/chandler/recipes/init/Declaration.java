package dev.chandler.recipes.init;

import com.google.common.collect.Maps;
import dev.chandler.tofu.hcl.Attribute;
import dev.chandler.tofu.source.ModulePackage;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a module says about one of its variables or outputs, which a Ledger does not keep. */
public record Declaration(String description, boolean sensitive, boolean ephemeral) {
  /** The declarations of one type of block in the top module, by name. */
  public static SortedMap<String, Declaration> of(String type, ModulePackage module) {
    return new TreeMap<>(Maps.transformValues(module.declarations(type), Declaration::from));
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
