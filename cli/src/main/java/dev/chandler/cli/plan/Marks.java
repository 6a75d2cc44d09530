package dev.chandler.cli.plan;

import dev.chandler.core.Impact;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The marks that the operator puts on changes, and the order that they give a plan. */
public final class Marks {
  /** The gravest first. */
  static final List<String> ALL = Stream.of(Impact.values()).map(Impact::mark).toList();

  private Marks() {}

  static List<String> inOrder(Stream<String> marks) {
    return ALL.stream().filter(marks.toList()::contains).toList();
  }

  /** Orders things by their gravest mark, with the unmarked ones last. */
  static <T> Comparator<T> gravestFirst(Function<T, List<String>> marks) {
    return Comparator.comparingLong(
        it -> ALL.stream().takeWhile(mark -> !marks.apply(it).contains(mark)).count());
  }

  /** The text that follows whatever has these marks. */
  public static String suffix(List<String> marks) {
    return marks.isEmpty() ? "" : " (" + String.join(", ", inOrder(marks.stream())) + ")";
  }
}
