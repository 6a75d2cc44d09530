package dev.chandler.reconciler.review;

import com.google.common.base.Ascii;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.api.PlanRequest.PlannedField;
import dev.chandler.api.PlanRequest.PlannedLine;
import dev.chandler.core.Action;
import dev.chandler.core.DocumentDiff;
import dev.chandler.core.Impact;
import dev.chandler.core.Review;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Converts an action and its review into the form that the status of a request has. */
public final class PlannedActions {
  // A request's answer must fit into one object of the API server.
  private static final int MOST_LINES = 300;
  private static final int LONGEST_VALUE = 2000;

  private PlannedActions() {}

  public static PlannedAction of(Action action) {
    var details = action.review().details();
    var written = details.stream().filter(it -> !it.lines().isEmpty()).toList();
    var fields =
        Stream.concat(
            action.differences().stream()
                .filter(it -> written.stream().noneMatch(detail -> detail.covers(it)))
                .map(it -> field(it, details)),
            written.stream().map(it -> field(it, action.differences())));
    return new PlannedAction(
        action.verb().word(),
        action.resource(),
        action.losesData(),
        fields.toList(),
        marks(action.impacts()));
  }

  private static PlannedField field(Action.Difference difference, List<Review.Detail> details) {
    return field(
        difference,
        Impact.union(
            details.stream().filter(it -> it.covers(difference)).map(Review.Detail::impacts)),
        DocumentDiff.between(difference.before(), difference.after()));
  }

  /** One field in place of all the differences that the detail's lines stand for. */
  private static PlannedField field(Review.Detail detail, List<Action.Difference> differences) {
    var forces = differences.stream().anyMatch(it -> detail.covers(it) && it.forcesReplacement());
    var whole =
        differences.stream()
            .filter(it -> it.field().equals(detail.field()))
            .findFirst()
            .orElse(new Action.Difference(detail.field(), "", "", forces));
    return field(whole, detail.impacts(), detail.lines());
  }

  private static PlannedField field(
      Action.Difference difference, Set<Impact> impacts, List<Review.Line> lines) {
    var shown = new ArrayList<PlannedLine>();
    lines.stream()
        .limit(MOST_LINES)
        .forEach(
            it ->
                shown.add(
                    new PlannedLine(it.sign().symbol(), cut(it.text()), marks(it.impacts()))));
    if (lines.size() > MOST_LINES) {
      shown.add(
          new PlannedLine("", "and " + (lines.size() - MOST_LINES) + " more lines", List.of()));
    }
    return new PlannedField(
        difference.field(),
        cut(difference.before()),
        cut(difference.after()),
        difference.forcesReplacement(),
        marks(impacts),
        shown);
  }

  private static String cut(String value) {
    return Ascii.truncate(value, LONGEST_VALUE, "...");
  }

  private static List<String> marks(Set<Impact> impacts) {
    return impacts.stream().sorted().map(Impact::mark).toList();
  }
}
