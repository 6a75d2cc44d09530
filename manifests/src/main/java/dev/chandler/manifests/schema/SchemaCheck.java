package dev.chandler.manifests.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import dev.chandler.core.Problem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks a value against a CRD's schema, as the API server would, but with advice. */
public final class SchemaCheck {
  /** Part of the message for a string that does not match its pattern. */
  public static final String BREAKS_PATTERN = " is not valid. ";

  private final List<Problem> problems = new ArrayList<>();

  private final Set<String> listsGiven = new HashSet<>();

  private SchemaCheck() {}

  /** The problems of a value that is at this path in its document. */
  public static List<Problem> problems(JsonNode value, JsonNode schema, String path) {
    var check = new SchemaCheck();
    check.check(value, schema, path);
    return check.problems;
  }

  private void check(JsonNode value, JsonNode schema, String path) {
    var unitless = DurationAdvice.on(value, schema);
    if (unitless.isPresent()) {
      fail(path, unitless.get());
      return;
    }
    var type = schema.path("type").asText();
    var fits =
        switch (type) {
          case "object" -> value.isObject();
          case "array" -> value.isArray();
          case "string" -> value.isTextual();
          case "integer" -> value.isIntegralNumber();
          case "number" -> value.isNumber();
          case "boolean" -> value.isBoolean();
          default -> true;
        };
    if (!fits) {
      var quotable = type.equals("string") && (value.isNumber() || value.isBoolean());
      fail(
          path,
          "must be "
              + describe(type)
              + ", not "
              + describe(value)
              + (quotable ? "; put it in quotes" : ""));
      return;
    }
    switch (type) {
      case "object" -> object(value, schema, path);
      case "array" -> array(value, schema, path);
      case "string" -> string(value.asText(), schema, path);
      case "integer" ->
          within(
              value.asDouble(), schema.path("minimum"), schema.path("maximum"), path, "must be %s");
      default -> {}
    }
  }

  private void object(JsonNode value, JsonNode schema, String path) {
    if (schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
      return;
    }
    var known = schema.path("properties").propertyStream().map(Map.Entry::getKey).toList();
    var reported = new HashSet<String>();
    value.forEachEntry(
        (key, child) -> {
          var field = Problem.child(path, key);
          if (schema.has("additionalProperties")) {
            check(child, schema.path("additionalProperties"), field);
          } else if (!known.contains(key)) {
            fail(field, "unknown field" + Spelling.advice(key, known));
            Spelling.nearest(key, known).ifPresent(reported::add);
          } else if (!child.isNull()) {
            check(child, schema.path("properties").path(key), field);
          } else if (path.startsWith("spec")
              && schema.at("/properties/" + key + "/type").asText().equals("string")) {
            // This is likely a template's unset variable. The field's default may be much wider
            // than the author intended.
            fail(field, "is empty; leave it out to get its default");
            reported.add(key);
          }
        });
    for (var required : schema.path("required")) {
      if (!value.hasNonNull(required.asText()) && !reported.contains(required.asText())) {
        fail(Problem.child(path, required.asText()), "is required");
      }
    }
    within(
        value.size(),
        schema.path("minProperties"),
        schema.path("maxProperties"),
        path,
        "must have %s entries");
  }

  private void array(JsonNode value, JsonNode schema, String path) {
    within(
        value.size(), schema.path("minItems"), schema.path("maxItems"), path, "must have %s items");
    for (int i = 0; i < value.size(); i++) {
      check(value.get(i), schema.path("items"), Problem.item(path, i));
    }
  }

  private void string(String text, JsonNode schema, String path) {
    var choices = schema.path("enum").valueStream().map(JsonNode::asText).toList();
    var shown = TextNode.valueOf(Ascii.truncate(text, 80, "..."));
    if (!choices.isEmpty() && !choices.contains(text)) {
      fail(path, shown + " is not allowed" + Spelling.advice(text, choices));
    } else if (within(
            text.codePointCount(0, text.length()),
            schema.path("minLength"),
            schema.path("maxLength"),
            path,
            "must have %s characters")
        && schema.has("pattern")
        && !text.matches(schema.path("pattern").asText())) {
      fail(
          path,
          shown
              + BREAKS_PATTERN
              + schema
                  .path("description")
                  .asText("It must match " + schema.path("pattern").asText()));
    }
  }

  private boolean within(double amount, JsonNode min, JsonNode max, String path, String rule) {
    var tooSmall = min.isNumber() && amount < min.asDouble();
    var tooLarge = max.isNumber() && amount > max.asDouble();
    if (tooSmall || tooLarge) {
      fail(
          path,
          rule.replace("%s", tooSmall ? "at least " + min.asLong() : "at most " + max.asLong()));
    }
    return !tooSmall && !tooLarge;
  }

  private void fail(String path, String message) {
    problems.add(new Problem(path, Spelling.withoutRepeatedList(message, listsGiven)));
  }

  /** A schema's type, in a user's words. */
  public static String describe(String type) {
    return switch (type) {
      case "object" -> "a map";
      case "array" -> "a list";
      case "integer" -> "a whole number";
      case "number" -> "a number";
      case "boolean" -> "a boolean (true or false)";
      default -> "a string";
    };
  }

  public static String describe(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT -> "a map";
      case ARRAY -> "a list";
      case NUMBER -> "a number";
      case BOOLEAN -> "a boolean";
      case STRING -> "a string";
      default -> "empty";
    };
  }
}
