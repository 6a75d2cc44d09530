package dev.chandler.cli.history;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryRequest;
import dev.chandler.api.PlanRequest.PlannedLine;
import dev.chandler.cli.plan.Marks;
import dev.chandler.runtime.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A history as text, with the oldest entry first. */
record HistoryText(HistoryRequest.Answer history) {
  String text() {
    var dropped =
        Stream.of(
                "Older entries that have been dropped, and are only in the log: "
                    + history.dropped())
            .filter(_ -> history.dropped() > 0);
    return Stream.concat(dropped, history.entries().stream().map(this::text))
        .collect(joining("\n\n"));
  }

  private String text(HistoryEntry entry) {
    var lines = new ArrayList<String>();
    lines.add(headline(entry));
    if (!entry.askedBy().isEmpty()) {
      lines.add("  asked by " + String.join(", ", entry.askedBy()));
    }
    entry.through().forEach(it -> lines.add("  " + text(it, entry.event())));
    entry.approvals().forEach(it -> lines.add("  plan " + it.plan() + " approved by " + it.by()));
    if (!entry.message().isEmpty()) {
      lines.add("  " + entry.message());
    }
    entry.changes().forEach(it -> lines.add("  " + text(it)));
    entry.differences().forEach(it -> lines.add("  " + it));
    entry.actions().forEach(it -> lines.addAll(lines("  ", it)));
    var held = entry.held();
    if (held != null) {
      lines.add("  plan " + held.id() + " is not approved, and would:");
      held.actions().forEach(it -> lines.addAll(lines("    ", it)));
    }
    if (entry.abridged()) {
      lines.add("  (some details have been left out)");
    }
    return lines.stream().map(Printable::line).collect(joining("\n"));
  }

  private String headline(HistoryEntry entry) {
    var hasOtherName = !entry.object().equals(history.entries().getLast().object());
    var ended = entry.ended();
    return entry.time()
        + "  "
        + entry.event()
        + (hasOtherName ? ", as " + entry.object() : "")
        + ": "
        + Ascii.toLowerCase(entry.result().name())
        + (ended == null || ended.equals(entry.time()) ? "" : " at " + ended);
  }

  /** It says only what came first, since the other object's change need not be the cause. */
  private static String text(HistoryEntry.Source source, HistoryEntry.Event event) {
    var users = String.join(", ", source.changedBy());
    return event == HistoryEntry.Event.Move
        ? "from " + source.object() + (users.isEmpty() ? "" : ", changed by " + users)
        : "after " + source.object() + " was changed" + (users.isEmpty() ? "" : " by " + users);
  }

  private static List<String> lines(String indent, HistoryEntry.Action action) {
    var headline =
        action.verb() + " " + action.resource() + (action.losesData() ? " (loses data)" : "");
    return Stream.concat(
            Stream.of(headline),
            action.fields().stream().flatMap(HistoryText::lines).map("    "::concat))
        .map(indent::concat)
        .toList();
  }

  private static Stream<String> lines(HistoryEntry.Field field) {
    return field.lines().isEmpty()
        ? Stream.of(text(field))
        : Stream.concat(
            Stream.of(field.field() + ":"), field.lines().stream().map(HistoryText::text));
  }

  private static String text(PlannedLine line) {
    return Strings.padEnd(line.sign(), 2, ' ') + line.text() + Marks.suffix(line.marks());
  }

  private static String text(HistoryEntry.Field field) {
    return field.field() + ": " + orUnset(field.before()) + " -> " + orUnset(field.after());
  }

  private static String orUnset(String value) {
    return value.isEmpty() ? "unset" : value;
  }
}
