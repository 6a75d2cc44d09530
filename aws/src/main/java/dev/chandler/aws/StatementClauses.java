package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import dev.chandler.core.Review.Line;
import dev.chandler.core.Review.Sign;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A policy statement as clauses that read like a sentence: Allow these actions, on these resources,
 * to these principals, if these conditions hold.
 */
record StatementClauses(JsonNode json, List<Clause> clauses) {
  private static final int LINE_LENGTH = 100;
  private static final String CONDITION = "if ";

  /**
   * One element of a statement, or one of its conditions.
   *
   * @param isNegated whether more values make the statement apply to less
   */
  record Clause(String label, Set<String> values, boolean isNegated) {
    boolean covers(Clause other) {
      return isNegated ? other.values.containsAll(values) : values.containsAll(other.values);
    }
  }

  static StatementClauses of(JsonNode statement) {
    var clauses = new ArrayList<Clause>();
    addElement(clauses, statement, "Action", statement.path("Effect").asText());
    addElement(clauses, statement, "Resource", "on");
    addElement(clauses, statement, "Principal", "to");
    for (var it : PolicyCondition.in(statement)) {
      clauses.add(
          new Clause(
              CONDITION + it.key() + " " + it.test(),
              ImmutableSortedSet.copyOf(it.values()),
              it.isNegated()));
    }
    return new StatementClauses(statement, clauses);
  }

  private static void addElement(
      List<Clause> clauses, JsonNode statement, String name, String label) {
    var order =
        name.equals("Action") ? String.CASE_INSENSITIVE_ORDER : Comparator.<String>naturalOrder();
    for (var isNegated : List.of(false, true)) {
      var element = statement.path(isNegated ? "Not" + name : name);
      if (!element.isMissingNode()) {
        var values =
            (element.isObject() ? element.valueStream() : Stream.of(element))
                .flatMap(Grants::texts)
                .map(it -> name.equals("Principal") && it.equals("*") ? "anyone" : it)
                .collect(ImmutableSortedSet.toImmutableSortedSet(order));
        clauses.add(new Clause(label + (isNegated ? " all but" : ""), values, isNegated));
      }
    }
  }

  boolean denies() {
    return PolicyDocument.denies(json);
  }

  String sid() {
    return json.path("Sid").asText("");
  }

  private Optional<Clause> clause(String label) {
    return clauses.stream().filter(it -> it.label().equalsIgnoreCase(label)).findFirst();
  }

  /** The values of the clause with this label, such as {@code to}. */
  Set<String> values(String label) {
    return clause(label).map(Clause::values).orElse(Set.of());
  }

  /** Whether this applies wherever the other does, as far as their values show without patterns. */
  boolean covers(StatementClauses other) {
    return clauses.stream().allMatch(it -> other.clause(it.label()).filter(it::covers).isPresent())
        && other.clauses.stream()
            .allMatch(it -> it.label().startsWith(CONDITION) || clause(it.label()).isPresent());
  }

  boolean isSameAs(StatementClauses other) {
    return covers(other) && other.covers(this);
  }

  /** How much the other looks like an edit of this statement. 0 means that it does not. */
  int likeness(StatementClauses other) {
    if (denies() != other.denies()) {
      return 0;
    }
    if (!sid().isEmpty() && sid().equals(other.sid())) {
      return Integer.MAX_VALUE;
    }
    var shared =
        labelsWith(other)
            .map(it -> Sets.intersection(values(it), other.values(it)).size())
            .toList();
    return shared.stream().filter(it -> it == 0).count() > 1
        ? 0
        : shared.stream().mapToInt(it -> it).sum();
  }

  private Stream<String> labelsWith(StatementClauses other) {
    return Stream.concat(
            clauses.stream(), other.clauses.stream().filter(it -> clause(it.label()).isEmpty()))
        .map(Clause::label);
  }

  /** The whole statement. Every line but the first is indented. */
  List<Line> lines(Sign sign) {
    var texts =
        Stream.concat(
                clauses.stream().flatMap(it -> wrapped(it.label(), it.values())),
                Stream.of("named " + sid()).filter(_ -> !sid().isEmpty()))
            .toList();
    return Stream.concat(
            Stream.of(texts.isEmpty() ? json.toString() : texts.getFirst()),
            texts.stream().skip(1).map(it -> "  " + it))
        .map(it -> new Line(sign, it))
        .toList();
  }

  /** A heading, and under it each clause's values that stay, go and come. */
  List<Line> linesOfEdit(StatementClauses after) {
    var lines = new ArrayList<Line>();
    lines.add(new Line(Sign.CHANGED, ("statement " + after.sid()).strip()));
    for (var label : labelsWith(after).toList()) {
      var was = values(label);
      var will = after.values(label);
      addLines(lines, Sign.KEPT, label, Sets.intersection(will, was));
      addLines(lines, Sign.REMOVED, label, Sets.difference(was, will));
      addLines(lines, Sign.ADDED, label, Sets.difference(will, was));
    }
    return lines;
  }

  private static void addLines(List<Line> lines, Sign sign, String label, Set<String> values) {
    wrapped(label, values).forEach(it -> lines.add(new Line(sign, "  " + it)));
  }

  private static Stream<String> wrapped(String label, Collection<String> values) {
    var lines = new ArrayList<String>();
    for (var value : values) {
      if (lines.isEmpty()) {
        lines.add(label + " " + value);
      } else if (lines.getLast().length() + value.length() < LINE_LENGTH) {
        lines.add(lines.removeLast() + ", " + value);
      } else {
        lines.add(lines.removeLast() + ",");
        lines.add(" ".repeat(label.length() + 1) + value);
      }
    }
    return lines.stream();
  }
}
