package dev.chandler.aws;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How a spec differs from its earlier versions, and from the resource that it adopted.
 *
 * @param dropped the optional fields and overrides that an earlier spec had and this one lacks, by
 *     their paths
 * @param keepsAsFound whether the object adopted a resource that is to keep the settings which the
 *     spec leaves out
 * @param asFound the fields that have never differed from what the adopted resource had
 * @param save the values to save, from which the next history is worked out
 */
public record SpecHistory(
    Set<String> dropped, boolean keepsAsFound, Set<String> asFound, Map<String, String> save) {
  /** The key, among an adopted resource's settings, of those that no field of a spec stands for. */
  public static final String BEYOND_THE_SPEC = "beyondTheSpec";

  private static final String GIVEN = "given/";
  private static final String CHANGED = "changed/";

  /** The optional fields whose absence, to the provider, means "leave it as it is". */
  private static final List<String> OPTIONAL =
      List.of("maintenanceWindow", "backupWindow", "kmsKeyArn", "objectLock");

  static SpecHistory of(PlacedSpec spec, BlueprintContext context) {
    var tree = Json.convert(spec, JsonNode.class);
    var given =
        Stream.concat(
                OPTIONAL.stream().filter(tree::hasNonNull),
                leaves("overrides", tree.path("overrides")))
            .collect(toSet());
    var save = new TreeMap<String, String>();
    given.forEach(it -> save.put(GIVEN + it, ""));
    var dropped =
        context.saved().keySet().stream()
            .filter(it -> it.startsWith(GIVEN))
            .map(it -> it.substring(GIVEN.length()))
            .filter(it -> !given.contains(it))
            .collect(toSet());
    var found = requireNonNullElse(context.adoptedWith(), MissingNode.getInstance());
    var asFound = new HashSet<String>();
    found.forEachEntry(
        (field, value) -> {
          if (field.equals(BEYOND_THE_SPEC)) {
            return;
          }
          if (isSame(value, tree.path(field)) && !context.saved().containsKey(CHANGED + field)) {
            asFound.add(field);
          } else if (!context.proven().values().isEmpty()) {
            save.put(CHANGED + field, "");
          }
        });
    // A spec that only reports is never applied, so a field that it drops needs no undoing.
    return new SpecHistory(
        dropped,
        context.adoptedWith() != null,
        asFound,
        ReportableSpec.reports(spec) ? Map.of() : save);
  }

  /**
   * A note for the status that says which of these fields were removed from the spec, although AWS
   * cannot unset them.
   */
  public Outputs noteStaying(String spaced) {
    var staying =
        Splitter.on(' ')
            .splitToStream(spaced)
            .filter(dropped::contains)
            .map(it -> "spec." + it)
            .toList();
    return staying.isEmpty()
        ? Outputs.NONE
        : Outputs.note(
            "staying",
            "AWS cannot unset " + String.join(", ", staying) + ", so the last value stays");
  }

  /** Where a kind puts what it observes of a resource, and that no field of a spec stands for. */
  public static ObjectNode beyondTheSpec(ObjectNode found) {
    return found.withObjectProperty(BEYOND_THE_SPEC);
  }

  private static boolean isSame(JsonNode found, JsonNode wanted) {
    return wanted.isMissingNode()
        ? found.isNull() || (found.isContainerNode() && found.isEmpty())
        : found.equals(wanted);
  }

  private static Stream<String> leaves(String path, JsonNode node) {
    return node.propertyStream()
        .filter(it -> !it.getValue().isNull())
        .flatMap(
            it ->
                it.getValue().isObject()
                    ? leaves(path + "." + it.getKey(), it.getValue())
                    : Stream.of(path + "." + it.getKey()));
  }
}
