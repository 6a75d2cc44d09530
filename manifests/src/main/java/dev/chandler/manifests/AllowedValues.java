package dev.chandler.manifests;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Limit;
import dev.chandler.api.Wildcards;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A range of numbers, a list of choices, or both. An end that is open is infinite. */
record AllowedValues(double min, double max, List<JsonNode> choices) {
  static AllowedValues of(Limit limit) {
    return new AllowedValues(
        orElse(limit.min(), Double.NEGATIVE_INFINITY),
        orElse(limit.max(), Double.POSITIVE_INFINITY),
        limit.choices());
  }

  static AllowedValues upTo(double max) {
    return new AllowedValues(Double.NEGATIVE_INFINITY, max, List.of());
  }

  private static double orElse(@Nullable BigDecimal end, double open) {
    return end == null ? open : end.doubleValue();
  }

  boolean isRange() {
    return Double.isFinite(min) || Double.isFinite(max);
  }

  /** The highest number that is allowed. */
  double highest() {
    return Math.min(
        max, choices.stream().flatMap(it -> Numbers.in(it).stream()).reduce(Math::max).orElse(max));
  }

  boolean contains(JsonNode value) {
    return (!isRange() || Numbers.in(value).filter(it -> min <= it && it <= max).isPresent())
        && (choices.isEmpty() || choices.stream().anyMatch(it -> matches(it, value)));
  }

  private static boolean matches(JsonNode choice, JsonNode value) {
    return choice.isNumber()
        ? Numbers.in(choice).equals(Numbers.in(value))
        : value.isValueNode() && Wildcards.covers(choice.asText(), value.asText());
  }

  /** Whether a value is the one that was there before, or lies between that and the range. */
  boolean isNoFurtherOut(JsonNode value, JsonNode before) {
    var was = Numbers.in(before).filter(_ -> isRange());
    return was.map(it -> new AllowedValues(Math.min(min, it), Math.max(max, it), choices))
        .map(it -> it.contains(value))
        .orElse(value.equals(before));
  }

  /** How far a value lies outside the range. */
  double distance(JsonNode value) {
    return Numbers.in(value).map(it -> Math.max(0, Math.max(min - it, it - max))).orElse(0.0);
  }

  @Override
  public String toString() {
    var range =
        Double.isInfinite(min)
            ? "at most " + Numbers.show(max)
            : Double.isInfinite(max)
                ? "at least " + Numbers.show(min)
                : Numbers.show(min) + " to " + Numbers.show(max);
    return choices.isEmpty()
        ? range
        : choices.stream().map(JsonNode::toString).collect(joining(", ", "only ", ""));
  }
}
