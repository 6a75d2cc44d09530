package dev.chandler.importers.module;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.tofu.hcl.Attribute;
import dev.chandler.tofu.hcl.Constants;
import dev.chandler.tofu.hcl.Outline;
import dev.chandler.tofu.hcl.SyntaxError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files of one module of the old configuration. No error quotes their text. */
final class Configuration {

  private static final String CODE = "[^.].*[.](tf|tofu)([.]json)?";
  private static final String OVERRIDE = "(.*_)?override[.].*";
  private static final String VALUES = "(terraform|[^.].*[.]auto)[.]tfvars([.]json)?";

  private final Path folder;
  private final Map<List<String>, Map<String, Attribute>> blocks = new HashMap<>();

  /** Reads a folder's code. */
  Configuration(Path folder) {
    this.folder = folder;
    for (var file : files(CODE, OVERRIDE)) {
      for (var block : outlineOf(file).blocks()) {
        blocks
            .computeIfAbsent(List.of(block.type(), block.label(0)), _ -> new LinkedHashMap<>())
            .putAll(block.attributes());
      }
    }
    if (blocks.isEmpty()) {
      throw new CommandFailure("--config: " + folder + " has no .tf file");
    }
  }

  /** The attributes of the block with this type and label. All {@code locals} count as one. */
  Optional<Map<String, Attribute>> block(String type, String label) {
    return Optional.ofNullable(blocks.get(List.of(type, label)));
  }

  /** The module at a call's {@code source}, if that is a path. */
  Optional<Configuration> child(String source) {
    return Optional.of(source)
        .filter(it -> it.startsWith("./") || it.startsWith("../"))
        .map(folder::resolve)
        .filter(Files::isDirectory)
        .map(Configuration::new);
  }

  /** The variables' values in the files that Terraform reads with no flag. */
  Map<String, Optional<JsonNode>> values() {
    var values = new HashMap<String, Optional<JsonNode>>();
    var literals = new Constants((_, _) -> Optional.empty());
    for (var file : files(VALUES, ".*[.]auto[.].*")) {
      if (file.name().endsWith(".json")) {
        jsonOf(file).forEachEntry((name, it) -> values.put(name, Optional.of(it)));
      } else {
        outlineOf(file).attributes().forEach((name, it) -> values.put(name, literals.valueOf(it)));
      }
    }
    return values;
  }

  /** The files whose names match, in the order in which later ones win. */
  private List<SourceFile> files(String names, String last) {
    var files = new ArrayList<SourceFile>();
    var errors = new ArrayList<InputError>();
    try (var all = Files.list(folder)) {
      var order =
          Comparator.<Path, Boolean>comparing(it -> nameOf(it).matches(last))
              .thenComparing(Configuration::nameOf);
      for (var path : all.filter(it -> nameOf(it).matches(names)).sorted(order).toList()) {
        SourceFile.read(path, errors).ifPresent(files::add);
      }
    } catch (IOException e) {
      throw new CommandFailure("--config: " + CommandFailure.describe(e));
    }
    if (!errors.isEmpty()) {
      throw new CommandFailure("--config: " + errors.getFirst());
    }
    return files;
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }

  private static Outline outlineOf(SourceFile file) {
    try {
      return Outline.of(file);
    } catch (SyntaxError e) {
      throw new CommandFailure(
          "--config: " + file.name() + ":" + e.in(file.name()).line() + " is not valid");
    }
  }

  private static JsonNode jsonOf(SourceFile file) {
    try {
      return Json.read(file.text());
    } catch (IllegalArgumentException _) {
      throw new CommandFailure("--config: " + file.name() + " is not JSON");
    }
  }
}
