package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.chandler.core.Action;
import dev.chandler.core.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** How two forms of an object differ, briefly enough for a plan. A Secret's values are masked. */
public final class ObjectDiff {
  public static final String MASKED = "(sensitive)";

  private static final int MAX_FIELDS = 30;
  private static final int MAX_LENGTH = 240;
  private static final Set<String> BOOKKEEPING =
      Set.of("status", "metadata.managedFields", "metadata.resourceVersion", "metadata.generation");

  private final List<Action.Difference> found = new ArrayList<>();
  private final Predicate<String> isSecret;
  private final boolean ofSecret;

  private ObjectDiff(JsonNode object, Predicate<String> isSecret) {
    this.isSecret = isSecret;
    this.ofSecret = object.path("kind").asText().equals("Secret");
  }

  /**
   * Returns the fields that differ. If either value of a field is secret according to the test,
   * both values are masked.
   */
  public static List<Action.Difference> between(
      JsonNode before, JsonNode after, Predicate<String> isSecret) {
    var differences = new ObjectDiff(after, isSecret);
    differences.compare("", before, after);
    var all = differences.found;
    return all.size() <= MAX_FIELDS
        ? all
        : Stream.concat(
                all.stream().limit(MAX_FIELDS),
                Stream.of(
                    new Action.Difference(
                        "and " + (all.size() - MAX_FIELDS) + " more fields", "...", "...", false)))
            .toList();
  }

  private void compare(String path, JsonNode before, JsonNode after) {
    if (BOOKKEEPING.contains(path) || before.equals(after)) {
      return;
    }
    if (areBoth(JsonNode::isObject, before, after)) {
      Stream.concat(before.propertyStream(), after.propertyStream())
          .map(Map.Entry::getKey)
          .distinct()
          .forEach(key -> compare(Problem.child(path, key), before.path(key), after.path(key)));
    } else if (areBoth(JsonNode::isArray, before, after)) {
      for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
        compare(Problem.item(path, i), before.path(i), after.path(i));
      }
    } else if (!text(before).equals(text(after))) {
      note(path, before, after);
    }
  }

  private void note(String path, JsonNode before, JsonNode after) {
    var hidden =
        (ofSecret && path.matches("(?s)(data|stringData)\\b.*|.*last-applied-configuration"))
            || Stream.of(before, after)
                .anyMatch(it -> isSecret.test(it.isValueNode() ? it.asText() : it.toString()));
    if (hidden) {
      found.add(
          new Action.Difference(
              path, isUnset(before) ? "" : MASKED, isUnset(after) ? "" : MASKED, false));
      return;
    }
    var one = text(before);
    var other = text(after);
    // For a long text, such as a file in a ConfigMap, show the part where the difference begins.
    int skipped =
        Math.max(one.length(), other.length()) <= MAX_LENGTH
            ? 0
            : Math.max(0, Strings.commonPrefix(one, other).length() - 40);
    found.add(new Action.Difference(path, excerpt(one, skipped), excerpt(other, skipped), false));
  }

  private static String excerpt(String text, int skipped) {
    return Ascii.truncate((skipped > 0 ? "..." : "") + text.substring(skipped), MAX_LENGTH, "...");
  }

  private static boolean areBoth(Predicate<JsonNode> type, JsonNode before, JsonNode after) {
    return (type.test(before) || isUnset(before)) && (type.test(after) || isUnset(after));
  }

  private static boolean isUnset(JsonNode value) {
    return value.isMissingNode() || value.isNull();
  }

  private static String text(JsonNode value) {
    return isUnset(value) ? "" : value.toString();
  }
}
