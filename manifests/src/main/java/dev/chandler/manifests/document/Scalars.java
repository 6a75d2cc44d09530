package dev.chandler.manifests.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigInteger;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/**
 * Types unquoted values as kubectl does, so that what validates here also applies there: {@code no}
 * is false, {@code 0644} is octal, and a date is text.
 */
final class Scalars {
  private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
  private static final Set<String> TRUE =
      Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
  private static final Set<String> FALSE =
      Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
  private static final Pattern INTEGER =
      Pattern.compile("[-+]?(0[xX]\\p{XDigit}{1,16}|0o?[0-7]{0,21}|[1-9]\\d{0,19})");
  private static final Pattern FLOAT =
      Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d+)?");

  private static final Pattern LEADING_ZERO = Pattern.compile("[-+]?0_*\\d.*");

  private Scalars() {}

  /** Whether it is a number that YAML 1.1 may read as octal, and YAML 1.2 and people as decimal. */
  static boolean hasLeadingZero(ScalarEvent scalar, JsonNode value) {
    return value.isNumber() && LEADING_ZERO.matcher(scalar.getValue()).matches();
  }

  static JsonNode resolve(ScalarEvent scalar) {
    var text = scalar.getValue();
    var tag = scalar.getTag().orElse("");
    if (tag.isEmpty() ? !scalar.isPlain() : !tag.matches(".*:(int|float|bool|null)")) {
      return TextNode.valueOf(text);
    }
    if (NULL.contains(text)) {
      return NullNode.instance;
    }
    if (TRUE.contains(text) || FALSE.contains(text)) {
      return BooleanNode.valueOf(TRUE.contains(text));
    }
    return number(text).orElse(TextNode.valueOf(text));
  }

  /** Text or null, so that {@code 7.10} and {@code 010} lose no digit. */
  static JsonNode verbatim(ScalarEvent scalar) {
    return resolve(scalar).isNull() ? NullNode.instance : TextNode.valueOf(scalar.getValue());
  }

  private static Optional<JsonNode> number(String text) {
    var digits = text.startsWith("_") ? text : text.replace("_", "");
    if (INTEGER.matcher(digits).matches()) {
      var radix = digits.matches("[-+]?0[xX].*") ? 16 : digits.matches("[-+]?0.*") ? 8 : 10;
      return Optional.of(
          BigIntegerNode.valueOf(new BigInteger(digits.replaceFirst("[xXo]", ""), radix)));
    }
    return Optional.of(digits)
        .filter(FLOAT.asMatchPredicate())
        .map(Double::valueOf)
        .filter(Double::isFinite)
        .map(DoubleNode::valueOf);
  }
}
