package dev.chandler.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Validates an input against an API model. No message quotes a value, as it may be a secret. */
final class Constraints {
  private final List<String> violations = new ArrayList<>();

  private Constraints() {}

  static List<String> violatedBy(JsonNode input, Shape shape) {
    var constraints = new Constraints();
    constraints.check("", shape, input);
    return constraints.violations;
  }

  private void check(String path, Shape shape, JsonNode value) {
    switch (shape.type()) {
      case "structure" -> {
        var prefix = path.isEmpty() ? "" : path + ".";
        require(value.isObject(), path, "be a structure");
        for (var name : shape.trait("required")) {
          require(value.has(name.asText()), prefix + name.asText(), "not be null");
        }
        shape.forEachIn(value, (name, member, it) -> check(prefix + name, member, it));
      }
      case "list", "map" -> {
        var isList = shape.type().equals("list");
        require(isList ? value.isArray() : value.isObject(), path, "be a " + shape.type());
        checkBounds(path, shape, "length", value.size());
        value.forEach(it -> check(path + ".member", shape.part(isList ? "member" : "value"), it));
      }
      case "integer", "long", "double", "float" -> {
        require(value.isNumber(), path, "be a number");
        checkBounds(path, shape, "value", value.asDouble());
      }
      case "boolean" -> require(value.isBoolean(), path, "be true or false");
      case "string" -> checkText(path, shape, value.asText());
      default -> {}
    }
  }

  private void checkText(String path, Shape shape, String text) {
    checkBounds(path, shape, "length", text.length());
    var allowed = shape.trait("enum").valueStream().map(JsonNode::asText).toList();
    require(allowed.isEmpty() || allowed.contains(text), path, "satisfy enum value set " + allowed);
    var pattern = shape.trait("pattern").asText();
    require(
        pattern.isEmpty() || Pattern.compile(pattern, Pattern.DOTALL).matcher(text).matches(),
        path,
        "satisfy regular expression pattern " + pattern);
  }

  private void checkBounds(String path, Shape shape, String measure, double actual) {
    var min = shape.trait("min");
    var max = shape.trait("max");
    require(
        min.isMissingNode() || actual >= min.asDouble(),
        path,
        "have " + measure + " greater than or equal to " + min);
    require(
        max.isMissingNode() || actual <= max.asDouble(),
        path,
        "have " + measure + " less than or equal to " + max);
  }

  private void require(boolean satisfied, String path, String rule) {
    if (!satisfied) {
      violations.add("Value at '" + path + "' failed to satisfy constraint: Member must " + rule);
    }
  }
}
