package dev.chandler.install.account;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes values in OpenTofu's own syntax, laid out as {@code tofu fmt} would. Strings are quoted so
 * that OpenTofu never evaluates them.
 *
 * @param references the expression to write in place of a string, such as a resource's ARN
 */
public record Hcl(Map<String, String> references) {
  static final Hcl PLAIN = new Hcl(Map.of());

  private static final int LONGEST_INLINE_LIST = 80;

  /** Writes a value, indented as an argument of a top-level block. */
  String of(Object value) {
    return write(Json.convert(value, JsonNode.class), "  ");
  }

  private String write(JsonNode value, String indent) {
    if (value.isObject()) {
      return value.isEmpty() ? "{}" : "{\n" + fields(value, indent + "  ") + indent + "}";
    }
    if (value.isArray()) {
      var items = value.valueStream().map(it -> write(it, indent + "  ")).toList();
      var inline = "[" + String.join(", ", items) + "]";
      return !inline.contains("\n") && (items.size() == 1 || inline.length() <= LONGEST_INLINE_LIST)
          ? inline
          : items.stream()
              .map(it -> indent + "  " + it + ",\n")
              .collect(joining("", "[\n", indent + "]"));
    }
    return value.isTextual()
        ? references.getOrDefault(value.asText(), quoted(value.asText()))
        : value.toString();
  }

  /** Writes an object's fields. The equals signs of consecutive one-line fields are aligned. */
  private String fields(JsonNode object, String indent) {
    var text = new StringBuilder();
    var run = new ArrayList<Map.Entry<String, String>>();
    for (var field : object.properties()) {
      var entry = Map.entry(key(field.getKey()), write(field.getValue(), indent));
      if (entry.getValue().contains("\n")) {
        text.append(aligned(run, indent)).append(aligned(List.of(entry), indent));
        run.clear();
      } else {
        run.add(entry);
      }
    }
    return text.append(aligned(run, indent)).toString();
  }

  private static String aligned(List<Map.Entry<String, String>> fields, String indent) {
    int width = fields.stream().mapToInt(it -> it.getKey().length()).max().orElse(0);
    return fields.stream()
        .map(it -> indent + Strings.padEnd(it.getKey(), width, ' ') + " = " + it.getValue() + "\n")
        .collect(joining());
  }

  /** Quotes a key where necessary. For example, a bare {@code for} would start an expression. */
  private static String key(String name) {
    return name.matches("(?!(for|null|true|false)$)[A-Za-z][A-Za-z0-9_]*") ? name : quoted(name);
  }

  /**
   * Quotes a string. A {@code $} or {@code %} before a brace is written as a Unicode escape, so
   * that it opens no template.
   */
  public static String quoted(String text) {
    var quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        quoted.append('\\').append(c);
      } else if (Character.isISOControl(c)
          || ((c == '$' || c == '%') && text.startsWith("{", i + 1))) {
        quoted.append("\\u%04x".formatted((int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
