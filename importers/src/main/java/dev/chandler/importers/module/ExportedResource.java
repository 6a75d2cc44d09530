package dev.chandler.importers.module;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Translator;
import dev.chandler.importers.terraform.State;
import dev.chandler.recipes.AsFound;
import dev.chandler.tofu.ModuleCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Makes a Resource again from what {@code chandler export} wrote. State has neither the Recipe nor
 * the inputs, so an export puts those in a file beside it.
 */
public record ExportedResource(State state, JsonNode described) implements Translator {

  /** The file's name. */
  public static final String FILE = "chandler-resource.json";

  private static final List<String> FIELDS =
      List.of("recipe", "inputs", "inputsFrom", "secretInputs", "nulls", "tags", "secret");

  /**
   * The file's text.
   *
   * @param known the Resource's outputs
   */
  public static String text(Outputs spec, Outputs known) {
    return Json.pretty(
        Json.convert(spec, ObjectNode.class)
            .retain(FIELDS)
            .put("name", known.text("name").orElseThrow())
            .put("region", known.text("region").orElseThrow())
            .put(AsFound.OUTPUT, known.is(AsFound.OUTPUT)));
  }

  /** Empty unless the state is in the folder of a Resource's export. */
  public static Optional<Translator> beside(State state) throws IOException {
    var file = Path.of(state.name()).resolveSibling(FILE);
    if (!Files.isRegularFile(Path.of(state.name())) || !Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      return Optional.of(new ExportedResource(state, Json.read(Files.readString(file))));
    } catch (IllegalArgumentException _) {
      throw new CommandFailure(file + " is not JSON. Remove it, and name the Recipe with --recipe");
    }
  }

  @Override
  public void draft(Drafts drafts) {
    for (var instance : ModuleInstance.of(ModulePath.parse("module." + ModuleCall.NAME), state)) {
      instance
          .adopt(
              drafts,
              instance.likelyMain(),
              described.path("recipe").asText(),
              described.path("name").asText())
          .ifPresent(
              draft -> {
                draft.spec().remove("tags");
                draft.set("region", described.get("region"));
                FIELDS.forEach(it -> draft.set(it, described.get(it)));
                // What was adopted by its name has less than the whole module, and is so again.
                if (!described.path(AsFound.OUTPUT).asBoolean()) {
                  instance.keepState(draft, drafts);
                }
              });
    }
  }
}
