package dev.chandler.addons;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import dev.chandler.core.Json;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The presets that come with Chandler. They are data: see {@code addons.yaml}. */
public final class BuiltInPresets {
  private static final Supplier<List<Entry>> ENTRIES = Suppliers.memoize(BuiltInPresets::read);

  /**
   * One preset.
   *
   * @param checked the chart version against which the preset's paths, ports and IAM actions were
   *     checked
   * @param defaults default values for fields of an Addon's spec
   */
  public record Entry(String name, String description, String checked, JsonNode defaults) {}

  private BuiltInPresets() {}

  public static List<Entry> entries() {
    return ENTRIES.get();
  }

  public static Optional<Entry> entry(String name) {
    return entries().stream().filter(it -> it.name().equals(name)).findFirst();
  }

  private static List<Entry> read() {
    try {
      var errors = new ArrayList<InputError>();
      var documents =
          new SourceFile(
                  "addons.yaml",
                  Resources.toString(
                      Resources.getResource(BuiltInPresets.class, "/addons.yaml"), UTF_8))
              .documents(errors);
      Preconditions.checkState(errors.isEmpty(), errors);
      return documents.stream().map(it -> Json.convert(it.tree(), Entry.class)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
