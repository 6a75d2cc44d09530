package dev.chandler.sandbox.sns;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.wire.Refused;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Reads the entries of a filter's lists. Each tests one value, which is missing if it is absent.
 */
final class FilterCondition {
  private FilterCondition() {}

  /** Returns an entry's test, or throws if SNS would refuse the entry. */
  static Predicate<JsonNode> of(JsonNode entry) {
    if (entry.isValueNode()) {
      return value ->
          (entry.isNumber() && value.isNumber()) ? compare(value, entry) == 0 : value.equals(entry);
    }
    if (!entry.isObject() || entry.size() != 1) {
      throw invalid("Match value must be String, number, true, false, null or one operator");
    }
    var operator = entry.fieldNames().next();
    var operand = entry.path(operator);
    return switch (operator) {
      case "prefix" -> onText(operand, text -> text.startsWith(operand.asText()));
      case "suffix" -> onText(operand, text -> text.endsWith(operand.asText()));
      case "equals-ignore-case" -> onText(operand, operand.asText()::equalsIgnoreCase);
      case "anything-but" -> anythingBut(operand);
      case "numeric" -> numeric(operand);
      case "exists" -> {
        if (!operand.isBoolean()) {
          throw invalid("exists match pattern must be either true or false.");
        }
        yield value -> operand.asBoolean() == value.isValueNode();
      }
      default -> throw invalid("Unrecognized match type " + operator);
    };
  }

  private static Predicate<JsonNode> onText(JsonNode operand, Predicate<String> test) {
    if (!operand.isTextual()) {
      throw invalid("A match pattern for text must be a string");
    }
    return value -> value.isTextual() && test.test(value.asText());
  }

  private static Predicate<JsonNode> anythingBut(JsonNode operand) {
    var entries = operand.isArray() ? operand.valueStream().toList() : List.of(operand);
    var isPattern = operand.has("prefix") || operand.has("suffix");
    if (entries.isEmpty()
        || !(isPattern || entries.stream().allMatch(it -> it.isTextual() || it.isNumber()))) {
      throw invalid("Value of anything-but must be strings, numbers, a prefix or a suffix");
    }
    var excluded = entries.stream().map(FilterCondition::of).toList();
    return value -> value.isValueNode() && excluded.stream().noneMatch(it -> it.test(value));
  }

  private static Predicate<JsonNode> numeric(JsonNode operand) {
    if (!operand.isArray() || (operand.size() != 2 && operand.size() != 4)) {
      throw invalid("Value of numeric must be a comparison or a range");
    }
    Predicate<JsonNode> test = JsonNode::isNumber;
    for (int i = 0; i < operand.size(); i += 2) {
      var bound = operand.path(i + 1);
      if (!bound.isNumber()) {
        throw invalid("The bound of a comparison must be numeric");
      }
      IntPredicate holds =
          switch (operand.path(i).asText()) {
            case "=" -> order -> order == 0;
            case "<" -> order -> order < 0;
            case "<=" -> order -> order <= 0;
            case ">" -> order -> order > 0;
            case ">=" -> order -> order >= 0;
            default -> throw invalid("Unrecognized numeric range operator: " + operand.path(i));
          };
      test = test.and(value -> holds.test(compare(value, bound)));
    }
    if (operand.size() == 4
        && !(operand.path(0).asText().startsWith(">")
            && operand.path(2).asText().startsWith("<")
            && compare(operand.path(1), operand.path(3)) < 0)) {
      throw invalid("A range must give its bottom first, and that must be less than its top");
    }
    return test;
  }

  private static int compare(JsonNode one, JsonNode other) {
    return Double.compare(one.asDouble(), other.asDouble());
  }

  static Refused invalid(String reason) {
    return SnsErrors.invalid("FilterPolicy: " + reason);
  }
}
