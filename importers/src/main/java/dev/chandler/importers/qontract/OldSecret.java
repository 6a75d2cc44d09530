package dev.chandler.importers.qontract;

import dev.chandler.importers.estate.Remark;
import dev.chandler.manifests.secret.SecretKeys;
import dev.chandler.recipes.BuiltInRecipes;
import dev.chandler.recipes.RecipeRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The Secret that the old pipeline wrote. Each object writes only its own keys among those that the
 * Secret had, so several objects can share the Secret, and all other keys stay as they are.
 */
final class OldSecret {
  /**
   * The annotation that names a Secret's owner. The old pipeline deletes every Secret that names it
   * as the owner and has no entry.
   */
  private static final String OWNER = "qontract.integration";

  private static final Set<String> USER_KEYS = Set.of("aws_access_key_id", "aws_secret_access_key");

  private final Entry entry;
  private final List<SecretWriter> writers = new ArrayList<>();

  OldSecret(Entry entry) {
    this.entry = entry;
  }

  SecretWriter writer(PlannedObject object, SecretKeys own) {
    var writer = new SecretWriter(this, object, own);
    writers.add(writer);
    return writer;
  }

  SecretWriter writerOfRecipe(PlannedObject resource, String recipe) {
    var outputs = BuiltInRecipes.entry(recipe).orElseThrow().spec().path("outputs");
    return writer(
        resource,
        new SecretKeys(
            Stream.concat(
                    RecipeRules.OWN_KEYS.stream(), outputs.propertyStream().map(Map.Entry::getKey))
                .toList()));
  }

  /** Says that no object writes these keys. An output format gets a remark for each of its own. */
  void keep(Field origin, List<String> keys) {
    if (!isFormatted() && !keys.isEmpty()) {
      origin.omit("these keys stay in the Secret as they are now: " + String.join(", ", keys));
    }
  }

  boolean has(String key) {
    return USER_KEYS.contains(key) || writers.stream().anyMatch(it -> it.offered().contains(key));
  }

  boolean isFormatted() {
    return OutputFormat.read(entry.own().get("output_format")).isPresent();
  }

  /** Assigns each key to an object, and sets each object's {@code spec.secret}. */
  void adopt() {
    var format = entry.own().get("output_format");
    var origin = format.isPresent() ? format.get("data") : entry.own().get("identifier");
    OutputFormat.read(format)
        .orElseGet(this::unformatted)
        .forEach(
            (key, value) -> {
              if (writers.stream().noneMatch(writer -> writer.takes(key, value))) {
                origin.omit(
                    "key "
                        + key
                        + " stays in the Secret as it is now, since Chandler cannot make its value, or has a key of that name");
              }
            });
    var annotations = entry.own().get("annotations").textsByKey();
    annotations.put(OWNER, "chandler");
    writers.forEach(it -> it.finish(entry, annotations, origin));
    if (writers.stream().noneMatch(SecretWriter::isActive)) {
      entry.own().get("annotations").omit("Chandler writes no key of this Secret");
      origin.remark(
          Remark.Kind.TASK,
          "Chandler writes no key of this Secret. Keep the old pipeline from deleting it: kubectl annotate secret -n %s %s %s-"
              .formatted(entry.namespace().name(), entry.secretName(), OWNER));
    }
  }

  private Map<String, OutputFormat.Value> unformatted() {
    var values = new LinkedHashMap<String, OutputFormat.Value>();
    writers.stream()
        .flatMap(it -> it.offered().stream())
        .forEach(key -> values.put(key, new OutputFormat.Value("{{ " + key + " }}")));
    return values;
  }
}
