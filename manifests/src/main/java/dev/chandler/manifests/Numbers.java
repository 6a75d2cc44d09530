package dev.chandler.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import java.math.BigDecimal;
import java.util.Optional;

/** Numbers as limits and quotas read and show them. */
public final class Numbers {
  private Numbers() {}

  /** A number, or a string that spells one, as engine parameters do and a module's inputs may. */
  public static Optional<Double> in(JsonNode value) {
    return Optional.ofNullable(
            value.isNumber() || value.isTextual() ? Doubles.tryParse(value.asText()) : null)
        .filter(Double::isFinite);
  }

  public static String show(double number) {
    return Math.abs(number) < 1e15
        ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
        : Double.toString(number);
  }
}
