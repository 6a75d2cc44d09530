package dev.chandler.sandbox.sns;

import static dev.chandler.sandbox.sns.FilterCondition.invalid;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Request;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A subscription's filter.
 *
 * @param rule empty to let every message pass
 * @param ofBody whether it tests the message's body, instead of its attributes
 */
record FilterPolicy(ObjectNode rule, boolean ofBody) {
  private static final int MAX_KEYS = 5;
  private static final int MAX_COMBINATIONS = 150;
  private static final String OR = "$or";

  /** How much of SNS's limits a part of a rule takes. */
  private record Size(int keys, double combinations) {
    Size and(Size other) {
      return new Size(keys + other.keys, combinations * other.combinations);
    }

    Size or(Size other) {
      return new Size(Math.max(keys, other.keys), combinations + other.combinations);
    }
  }

  /** Throws if SNS would refuse the filter. */
  void check() {
    if (rule.isEmpty()) {
      return;
    }
    var size = size(rule, 1);
    if (size.keys() > MAX_KEYS) {
      throw invalid("Filter policy can not have more than 5 keys");
    }
    if (size.combinations() > MAX_COMBINATIONS) {
      throw invalid("Filter policy is too complex");
    }
    compiled(rule);
  }

  /** Measures an object. Only leaves count as keys, and their values count once for each level. */
  private Size size(JsonNode object, int level) {
    var size = new Size(0, 1);
    for (var member : object.properties()) {
      var value = member.getValue();
      if (member.getKey().equals(OR) && value.isArray()) {
        size =
            size.and(
                value.valueStream().map(it -> size(it, level)).reduce(new Size(0, 0), Size::or));
      } else if (!value.isObject()) {
        size = size.and(new Size(1, value.size() * level));
      } else if (ofBody) {
        size = size.and(size(value, level + 1));
      } else {
        throw invalid(
            "Filter policy scope MessageAttributes does not support nested filter policy");
      }
    }
    return size;
  }

  /** Returns whether a message passes. One with nothing to test passes no filter. */
  boolean matches(Message message) {
    var event = ofBody ? Request.objectIn(message.body()) : values(message.attributes());
    return rule.isEmpty() || (!event.isEmpty() && compiled(rule).test(event));
  }

  /** Returns the test of an object, all of whose keys must match. Throws if it is malformed. */
  private static Predicate<JsonNode> compiled(JsonNode object) {
    if (!object.isObject() || object.isEmpty()) {
      throw invalid("Empty objects are not allowed");
    }
    Predicate<JsonNode> all = _ -> true;
    for (var member : object.properties()) {
      var key = member.getKey();
      var value = member.getValue();
      if (key.equals(OR)) {
        all = all.and(anyOf(value, 2, FilterPolicy::compiled));
      } else {
        var test = value.isObject() ? compiled(value) : anyOf(value, 1, FilterCondition::of);
        all = all.and(event -> items(event.path(key)).anyMatch(test));
      }
    }
    return all;
  }

  private static Predicate<JsonNode> anyOf(
      JsonNode list, int fewest, Function<JsonNode, Predicate<JsonNode>> reader) {
    if (!list.isArray() || list.size() < fewest) {
      throw invalid(list + " must be an array of at least " + fewest);
    }
    return list.valueStream().map(reader).reduce(_ -> false, Predicate::or);
  }

  /** A list in a message matches if any of its items does. */
  private static Stream<JsonNode> items(JsonNode value) {
    return value.isArray() && !value.isEmpty()
        ? value.valueStream().flatMap(FilterPolicy::items)
        : Stream.of(value);
  }

  /** Returns the attributes as a document. Filters do not see binary ones. */
  private static ObjectNode values(JsonNode attributes) {
    var values = Trees.object();
    for (var attribute : attributes.properties()) {
      var type = attribute.getValue().path("DataType").asText();
      var text = attribute.getValue().path("StringValue").asText();
      if (type.startsWith("Number")) {
        values.put(attribute.getKey(), new BigDecimal(text));
      } else if (type.equals("String.Array")) {
        values.set(attribute.getKey(), Request.objectIn("{\"items\": " + text + "}").get("items"));
      } else if (type.startsWith("String")) {
        values.put(attribute.getKey(), text);
      }
    }
    return values;
  }
}
