package dev.chandler.bench.provision;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Json;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Merges many stacks into one flat configuration and one state. Each resource's name gets its
 * stack's number as a suffix.
 */
final class OneState {
  private static final Pattern ADDRESS = Pattern.compile("\\baws_\\w+\\.\\w+");
  private static final Pattern VARIABLE = Pattern.compile("\"\\$\\{var\\.(\\w+)}\"");

  private OneState() {}

  /**
   * Returns the merged configuration. Values are inlined, as a generator would do, because each
   * variable is extra work for OpenTofu.
   */
  static String configuration(List<Stack> stacks) {
    var all =
        (ObjectNode) Json.read(requireNonNull(Rendering.of(stacks.getFirst()).get("main.tf.json")));
    var resources = all.retain("terraform", "provider").putObject("resource");
    for (int i = 0; i < stacks.size(); i++) {
      var files = Rendering.of(stacks.get(i));
      var values = Json.read(requireNonNull(files.get("terraform.tfvars.json")));
      var main =
          VARIABLE
              .matcher(requireNonNull(files.get("main.tf.json")))
              .replaceAll(it -> Matcher.quoteReplacement(values.required(it.group(1)).toString()));
      for (var type : numbered(main, i).path("resource").properties()) {
        for (var each : type.getValue().properties()) {
          resources.withObjectProperty(type.getKey()).set(each.getKey() + i, each.getValue());
        }
      }
    }
    return all.toString();
  }

  static String state(List<String> states) {
    var all = (ObjectNode) Json.read(states.getFirst());
    var resources = all.putArray("resources");
    for (int i = 0; i < states.size(); i++) {
      for (var each : numbered(states.get(i), i).path("resources")) {
        resources.add(((ObjectNode) each).put("name", each.path("name").asText() + i));
      }
    }
    return all.toString();
  }

  private static JsonNode numbered(String json, int number) {
    return Json.read(ADDRESS.matcher(json).replaceAll(it -> it.group() + number));
  }
}
