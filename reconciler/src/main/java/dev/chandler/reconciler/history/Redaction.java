package dev.chandler.reconciler.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.HistoryEntry;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Differences;
import dev.chandler.manifests.KindType;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps secrets out of what a history says about plans and failures. A plan and a status may quote
 * the spec, since their readers can read that too. But a history outlives the spec, and goes to the
 * log.
 */
record Redaction(KindType<?, ?> kind, JsonNode spec) {
  /** A shorter value would be found inside ordinary words. */
  private static final int SHORTEST_SECRET = 6;

  List<HistoryEntry.Action> actions(Change change) {
    return change.actions().stream().map(this::action).toList();
  }

  /** The spec already says what a new resource is like. */
  private HistoryEntry.Action action(Action action) {
    return new HistoryEntry.Action(
        action.verb().word(),
        Bounds.cut(action.resource()),
        action.losesData(),
        action.differences().stream()
            .filter(_ -> action.verb() != Action.Verb.CREATE)
            .map(
                it ->
                    new HistoryEntry.Field(
                        Bounds.cut(it.field()),
                        value(it.before(), it.after()),
                        value(it.after(), it.before())))
            .toList());
  }

  /** A chart may put any of its values anywhere, in any form. */
  private String value(String planned, String other) {
    return kind.isPrivileged() && !planned.isEmpty()
        ? Action.Difference.MASK
        : Differences.shown(planned, other, "", Bounds.LONGEST_VALUE);
  }

  String message(String text) {
    if (kind.isPrivileged()) {
      return "";
    }
    var secrets =
        SpecFields.maskedValues(spec, it -> it.length() >= SHORTEST_SECRET && text.contains(it))
            .stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    var masked = text;
    for (var secret : secrets) {
      masked = masked.replace(secret, Action.Difference.MASK);
    }
    return masked;
  }
}
