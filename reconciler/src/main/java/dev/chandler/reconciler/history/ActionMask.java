package dev.chandler.reconciler.history;

import static dev.chandler.core.Action.Difference.MASK;

import com.google.common.base.Ascii;
import dev.chandler.core.Action;
import dev.chandler.core.DocumentDiff;
import dev.chandler.core.Review;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hides each field of an action that may have a secret: both of its values, and all of its lines.
 * The lines are searched apart from the values, which a plan has cut and has not decoded.
 *
 * @param masksAll whether every field is taken for a secret
 */
record ActionMask(boolean masksAll, List<String> secrets) {
  /** A shorter value would be found inside ordinary words. */
  static final int SHORTEST_SECRET = 6;

  /** A plan cuts long values, so only this much of a secret is looked for in one. */
  private static final int START_OF_SECRET = 32;

  Action apply(Action action) {
    var secret = action.differences().stream().filter(it -> isSecret(it, action)).toList();
    var details =
        action.review().details().stream()
            .filter(it -> !isSecret(it) && secret.stream().noneMatch(it::covers))
            .toList();
    return new Action(
        action.verb(),
        action.resource(),
        action.losesData(),
        action.differences().stream().map(it -> shown(it, secret.contains(it))).toList(),
        new Review(Set.of(), details));
  }

  /** Names count too, since the cloud may have a value that no spec has any more. */
  private boolean isSecret(Action.Difference it, Action action) {
    var pairsName = it.field().replaceFirst("\\.value$", ".name");
    return masksAll
        || SecretRules.namesSecret(it.field())
        || sides(it).anyMatch(this::isInValue)
        || isInLines(DocumentDiff.between(it.before(), it.after()))
        || action.review().details().stream()
            .anyMatch(detail -> detail.covers(it) && isSecret(detail))
        || (!pairsName.equals(it.field())
            && action.differences().stream()
                .filter(other -> other.field().equals(pairsName))
                .flatMap(ActionMask::sides)
                .anyMatch(SecretRules::namesSecret));
  }

  private boolean isSecret(Review.Detail detail) {
    return masksAll || isInLines(detail.lines());
  }

  private boolean isInValue(String json) {
    return SecretRules.assignsSecret(json)
        || secrets.stream()
            .map(it -> it.length() < SHORTEST_SECRET ? "\"" + it + "\"" : startOf(it))
            .anyMatch(json::contains);
  }

  /** A line may have a value without its quotes, or only one line of it. */
  private boolean isInLines(List<Review.Line> lines) {
    return lines.stream()
        .map(Review.Line::text)
        .anyMatch(
            text ->
                SecretRules.assignsSecret(text)
                    || SecretRules.labelsSecret(text)
                    || secrets.stream().anyMatch(it -> quotes(text, it)));
  }

  private static boolean quotes(String line, String secret) {
    if (secret.length() < SHORTEST_SECRET) {
      return line.contains(secret)
          && Pattern.compile("(?<!\\w)" + Pattern.quote(secret) + "(?!\\w)").matcher(line).find();
    }
    return line.contains(startOf(secret))
        || secret
            .lines()
            .map(String::strip)
            .anyMatch(it -> it.length() >= SHORTEST_SECRET && line.contains(startOf(it)));
  }

  private static String startOf(String secret) {
    return Ascii.truncate(secret, START_OF_SECRET, "");
  }

  private static Stream<String> sides(Action.Difference difference) {
    return Stream.of(difference.before(), difference.after());
  }

  private static Action.Difference shown(Action.Difference it, boolean isSecret) {
    return new Action.Difference(
        it.field(),
        shown(it.before(), isSecret),
        shown(it.after(), isSecret),
        it.forcesReplacement());
  }

  private static String shown(String value, boolean isSecret) {
    return isSecret && !value.isEmpty() ? MASK : SecretRules.withoutLogins(value);
  }

  @Override
  public String toString() {
    return "ActionMask";
  }
}
