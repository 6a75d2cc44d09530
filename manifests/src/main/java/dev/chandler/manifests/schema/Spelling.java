package dev.chandler.manifests.schema;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped name was meant to be. */
public final class Spelling {
  private static final String LIST = "; expected one of: ";

  private Spelling() {}

  /**
   * Advice to append to a message: the nearest valid name if one is close, and otherwise all valid
   * names.
   */
  public static String advice(String typed, Collection<String> valid) {
    return nearest(typed, valid)
        .map(it -> "; did you mean \"" + it + "\"?")
        .orElseGet(() -> LIST + String.join(", ", new TreeSet<>(valid)));
  }

  /**
   * Removes the list of valid names from the end of a message, if an earlier message had the same
   * list.
   *
   * @param given the lists shown so far; this message's list is added
   */
  public static String withoutRepeatedList(String message, Set<String> given) {
    int at = message.lastIndexOf(LIST);
    return at < 0 || given.add(message.substring(at)) ? message : message.substring(0, at);
  }

  public static Optional<String> nearest(String typed, Collection<String> valid) {
    var within = new LevenshteinDistance(typed.length() > 9 ? 3 : 2);
    ToIntFunction<String> distance = name -> within.apply(lower(typed), lower(name));
    return valid.stream()
        .sorted()
        .filter(name -> distance.applyAsInt(name) >= 0)
        .min(Comparator.comparingInt(distance))
        .or(
            () ->
                valid.stream()
                    .sorted()
                    .filter(name -> typed.length() > 2 && lower(name).startsWith(lower(typed)))
                    .findFirst());
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
