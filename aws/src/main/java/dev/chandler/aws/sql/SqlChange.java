package dev.chandler.aws.sql;

import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One action of a plan, and the statements that carry it out. */
public record SqlChange(Action action, Consumer<SqlAdmin> apply) {
  private static final int MAX_DIFFERENCES = 20;

  public static SqlChange of(Action.Verb verb, String resource, Consumer<SqlAdmin> apply) {
    return new SqlChange(new Action(verb, resource, false, List.of()), apply);
  }

  public static SqlChange losingData(String resource, Consumer<SqlAdmin> apply) {
    return new SqlChange(new Action(Action.Verb.DELETE, resource, true, List.of()), apply);
  }

  /** The removal of logins. */
  public static SqlChange dropping(String logins, Consumer<SqlAdmin> apply) {
    return of(Action.Verb.DELETE, logins, apply).marked(Impact.TAKES_ACCESS_AWAY);
  }

  /** An update. Its action shows only the first differences, since each table may have one. */
  public static SqlChange update(
      String resource, List<Action.Difference> differences, Consumer<SqlAdmin> apply) {
    var shown = new ArrayList<>(differences.stream().limit(MAX_DIFFERENCES).toList());
    if (differences.size() > shown.size()) {
      shown.add(difference("others", differences.size() - shown.size(), 0));
    }
    return new SqlChange(new Action(Action.Verb.UPDATE, resource, false, shown), apply);
  }

  /** An update in which each difference is a privilege that is given, taken, or both. */
  public static SqlChange ofPrivileges(
      String resource, List<Action.Difference> differences, Consumer<SqlAdmin> apply) {
    return update(resource, differences, apply)
        .marked(
            Impact.onAccess(
                differences.stream().anyMatch(it -> !it.after().isEmpty()),
                differences.stream().anyMatch(it -> !it.before().isEmpty())));
  }

  public SqlChange marked(Set<Impact> impacts) {
    return new SqlChange(action.marked(impacts), apply);
  }

  public SqlChange marked(Impact impact) {
    return marked(Set.of(impact));
  }

  /** A difference between two values. An empty text stands for a value that is not set. */
  public static Action.Difference difference(String field, Object before, Object after) {
    return new Action.Difference(
        field,
        before.equals("") ? "" : Json.write(before),
        after.equals("") ? "" : Json.write(after),
        false);
  }
}
