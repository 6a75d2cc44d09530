package dev.chandler.core;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an action means, for the person who reads its plan. Nothing is decided by it: it is no part
 * of a plan's id, and makes no plan wait for an approval.
 *
 * @param impacts those of the action as a whole, which include those of its details
 */
public record Review(Set<Impact> impacts, List<Detail> details) {
  public static final Review NONE = of(Set.of());

  public Review {
    impacts =
        Impact.union(Stream.concat(Stream.of(impacts), details.stream().map(Detail::impacts)));
  }

  public static Review of(Set<Impact> impacts) {
    return new Review(impacts, List.of());
  }

  /**
   * What the change of one field means.
   *
   * @param field a path. If it has no indexes, it stands for that field in every item of a list.
   * @param impacts those of the field, which include those of its lines
   * @param lines what to show in place of the field's values; empty if the values say it well
   */
  public record Detail(String field, Set<Impact> impacts, List<Line> lines) {
    public Detail {
      impacts = Impact.union(Stream.concat(Stream.of(impacts), lines.stream().map(Line::impacts)));
    }

    /** Whether the difference is of this field, or of one inside it. */
    public boolean covers(Action.Difference difference) {
      return difference.field().equals(field)
          || (withoutIndexes(difference.field()) + ".").startsWith(field + ".");
    }
  }

  /** One line of the difference between two documents. */
  public record Line(Sign sign, String text, Set<Impact> impacts) {
    public Line(Sign sign, String text) {
      this(sign, text, Set.of());
    }
  }

  /** What happens to the part of a document that a line shows. */
  public enum Sign {
    ADDED("+"),
    REMOVED("-"),
    CHANGED("~"),
    KEPT("");

    private final String symbol;

    Sign(String symbol) {
      this.symbol = symbol;
    }

    public String symbol() {
      return symbol;
    }
  }

  /** A path such as {@code rule[0].id} as {@code rule.id}. */
  public static String withoutIndexes(String path) {
    return path.replaceAll("\\[\\d+]", "");
  }

  /** This review, less an impact that the circumstances rule out. */
  public Review without(Impact impact) {
    var gone = Set.of(impact);
    return new Review(
        Sets.difference(impacts, gone),
        details.stream()
            .map(
                detail ->
                    new Detail(
                        detail.field(),
                        Sets.difference(detail.impacts(), gone),
                        detail.lines().stream()
                            .map(
                                it ->
                                    new Line(
                                        it.sign(), it.text(), Sets.difference(it.impacts(), gone)))
                            .toList()))
            .toList());
  }
}
