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
 * Gives unquoted YAML values the types that kubectl does, so that a manifest that validates here
 * also applies with kubectl. For example, {@code no} is false, {@code 0644} is octal, and a date is
 * text.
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

  /**
   * Whether the value is a number with a leading zero. YAML 1.1 may read it as octal, while YAML
   * 1.2 and people read it as decimal.
   */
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

  /** Reads a scalar only as text or null, so that {@code 7.10} and {@code 010} lose no digit. */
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
