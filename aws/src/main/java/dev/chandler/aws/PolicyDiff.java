package dev.chandler.aws;

import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Review.Line;
import dev.chandler.core.Review.Sign;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How two policies differ, statement by statement. A statement is marked unless the other policy is
 * certain to do all that it does.
 */
final class PolicyDiff {
  /** The most grants of one statement that are looked for one by one. */
  private static final long MOST_GRANTS = 10_000;

  private record Side(List<StatementClauses> statements, Grants grants) {
    static Side of(PolicyDocument policy) {
      return new Side(
          policy.statements().stream().map(StatementClauses::of).toList(), Grants.of(policy));
    }

    List<StatementClauses> missingFrom(Side other) {
      return statements.stream()
          .filter(it -> other.statements.stream().noneMatch(it::isSameAs))
          .toList();
    }

    boolean hasVariables() {
      return statements.stream().anyMatch(it -> it.json().toString().contains("${"));
    }

    boolean implies(StatementClauses statement) {
      var size =
          statement.clauses().stream()
              .mapToDouble(it -> Math.max(1, it.values().size()))
              .reduce(1, (a, b) -> a * b);
      return statements.stream().anyMatch(it -> it.covers(statement))
          || (size <= MOST_GRANTS && grants.imply(statement.json()));
    }
  }

  private final Side before;
  private final Side after;
  private final Predicate<StatementClauses> grantsNothing;

  /**
   * Compares two policies.
   *
   * @param grantsNothing whether an Allow gives nobody anything, whatever the policy's other
   *     statements are
   */
  PolicyDiff(
      PolicyDocument before, PolicyDocument after, Predicate<StatementClauses> grantsNothing) {
    this.before = Side.of(before);
    this.after = Side.of(after);
    this.grantsNothing =
        grantsNothing.or(it -> it.values("Allow").equals(Set.copyOf(Statement.NO_ACCESS.action())));
  }

  /** The statements that change, the marked ones first, and then the number of the others. */
  List<Line> lines() {
    return lines(List.of());
  }

  /**
   * The lines for two policies of these versions. Only 2012-10-17 fills in a variable, which is
   * otherwise plain text, so the version changes what a statement with one applies to.
   */
  List<Line> lines(String versionBefore, String versionAfter) {
    if (versionBefore.equals(versionAfter)
        || before.statements().isEmpty()
        || after.statements().isEmpty()) {
      return lines();
    }
    var matters = before.hasVariables() && after.hasVariables();
    var text = "Version: " + versionBefore + " -> " + versionAfter;
    return lines(List.of(new Line(Sign.CHANGED, text, Impact.onAccess(matters, matters))));
  }

  private List<Line> lines(List<Line> ofVersion) {
    var added = new ArrayList<>(after.missingFrom(before));
    int kept = after.statements().size() - added.size();
    var changes = new ArrayList<List<Line>>();
    ofVersion.forEach(it -> changes.add(List.of(it)));
    for (var old : before.missingFrom(after)) {
      var edited =
          added.stream()
              .filter(it -> old.likeness(it) > 0)
              .max(Comparator.comparingInt(old::likeness));
      edited.ifPresent(added::remove);
      changes.add(
          edited
              .map(it -> marked(old.linesOfEdit(it), Stream.of(ofRemoving(old), ofAdding(it))))
              .orElseGet(() -> marked(old.lines(Sign.REMOVED), Stream.of(ofRemoving(old)))));
    }
    added.forEach(it -> changes.add(marked(it.lines(Sign.ADDED), Stream.of(ofAdding(it)))));
    if (changes.isEmpty()) {
      return List.of(new Line(Sign.KEPT, "the same statements, written differently"));
    }
    changes.sort(Comparator.comparing(it -> it.getFirst().impacts().isEmpty()));
    if (kept > 0) {
      var others = kept == 1 ? "1 other statement stays" : kept + " other statements stay";
      changes.add(List.of(new Line(Sign.KEPT, others)));
    }
    return changes.stream().flatMap(List::stream).toList();
  }

  private Set<Impact> ofAdding(StatementClauses statement) {
    return matters(statement, before)
        ? Impact.onAccess(!statement.denies(), statement.denies())
        : Set.of();
  }

  private Set<Impact> ofRemoving(StatementClauses statement) {
    return matters(statement, after)
        ? Impact.onAccess(statement.denies(), !statement.denies())
        : Set.of();
  }

  private boolean matters(StatementClauses statement, Side other) {
    return (statement.denies() || !grantsNothing.test(statement)) && !other.implies(statement);
  }

  private static List<Line> marked(List<Line> lines, Stream<Set<Impact>> impacts) {
    var first = lines.getFirst();
    return Stream.concat(
            Stream.of(new Line(first.sign(), first.text(), Impact.union(impacts))),
            lines.stream().skip(1))
        .toList();
  }

  static boolean isPolicy(String text) {
    return text.contains("Statement") && Json.readOrMissing(text).has("Statement");
  }
}
