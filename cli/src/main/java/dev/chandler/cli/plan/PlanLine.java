package dev.chandler.cli.plan;

import com.google.common.collect.Streams;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.api.PlanRequest.PlannedField;
import dev.chandler.api.PlanRequest.PlannedLine;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.cli.options.ExplainOption;
import dev.chandler.runtime.text.Printable;
import java.util.List;
import java.util.stream.Stream;

/**
 * One line of an object's plan. Its text is escaped, so it stays one line whatever users have
 * written.
 *
 * @param sign +, - or ~, or empty
 */
record PlanLine(String sign, String text, List<String> marks) {
  private static final String INDENT = "    ";

  PlanLine {
    sign = sign.matches("[-+~]") ? sign : "";
    text = Printable.line(text);
  }

  /** The lines of a result, with the marked actions first, and in each its marked fields. */
  static List<PlanLine> of(Result result, ExplainOption explain) {
    var said = Stream.of(result.note(), result.error()).flatMap(String::lines);
    return Streams.concat(
            Stream.concat(said, explain.lines(result.origins())).map(PlanLine::plain),
            result.actions().stream()
                .sorted(Marks.gravestFirst(PlannedAction::marks))
                .flatMap(PlanLine::of))
        .toList();
  }

  static PlanLine plain(String text) {
    return new PlanLine("", text, List.of());
  }

  private static Stream<PlanLine> of(PlannedAction action) {
    var sign =
        switch (action.verb()) {
          case "create", "recreate" -> "+";
          case "delete", "replace" -> "-";
          default -> "~";
        };
    return Stream.concat(
        Stream.of(new PlanLine(sign, action.verb() + " " + action.resource(), action.marks())),
        action.fields().stream()
            .sorted(Marks.gravestFirst(PlannedField::marks))
            .flatMap(it -> of(it, sign.equals("+"))));
  }

  private static Stream<PlanLine> of(PlannedField field, boolean isNew) {
    var value =
        !field.lines().isEmpty()
            ? ":"
            : isNew
                ? " = " + field.after()
                : ": " + orUnset(field.before()) + " -> " + orUnset(field.after());
    var text =
        INDENT + field.field() + value + (field.forcesReplacement() ? " (forces replacement)" : "");
    var linesHaveMarks = field.lines().stream().anyMatch(it -> !it.marks().isEmpty());
    return Stream.concat(
        Stream.of(new PlanLine("", text, linesHaveMarks ? List.of() : field.marks())),
        field.lines().stream().map(PlanLine::of));
  }

  /** The sign stays in the first column, where a diff has it. */
  private static PlanLine of(PlannedLine line) {
    return new PlanLine(
        line.sign(), (line.sign().isEmpty() ? "  " : "") + INDENT + line.text(), line.marks());
  }

  private static String orUnset(String value) {
    return value.isEmpty() ? "unset" : value;
  }

  /** The line without its marks. */
  String signed() {
    return sign.isEmpty() ? text : sign + " " + text;
  }
}
