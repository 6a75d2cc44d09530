package dev.chandler.cli.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.api.PlanRequest.PlannedField;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.cli.options.ExplainOption;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Formats a plan as text, JSON or Markdown. The results are keyed by namespace. */
record PlanText(Map<String, List<Result>> results, ExplainOption explain) {
  enum Format {
    TEXT,
    JSON,
    MARKDOWN
  }

  boolean hasChanges() {
    return count(it -> !it.actions().isEmpty()) > 0;
  }

  boolean hasErrors() {
    return count(it -> !it.error().isEmpty()) > 0;
  }

  String in(Format format) {
    return switch (format) {
      case TEXT ->
          each((namespace, result) -> heading(namespace, result) + "\n" + body(result).indent(2))
                  .collect(joining("\n", "", "\n"))
              + summary();
      case MARKDOWN ->
          "### Chandler plan\n\n" + summary() + "\n" + each(this::markdown).collect(joining());
      case JSON -> {
        var objects =
            each((namespace, result) ->
                    Json.convert(result, ObjectNode.class).put("namespace", namespace))
                .toList();
        yield Json.pretty(Map.of("changes", hasChanges(), "objects", objects)).strip();
      }
    };
  }

  private <T> Stream<T> each(BiFunction<String, Result, T> form) {
    return results.entrySet().stream()
        .flatMap(it -> it.getValue().stream().map(result -> form.apply(it.getKey(), result)));
  }

  private long count(Predicate<Result> which) {
    return each((_, result) -> result).filter(which).count();
  }

  private String summary() {
    long behind = count(PlanText::isLeftBehind);
    return "%d to change, %d needing approval, %d unchanged, %d with errors%s."
        .formatted(
            count(it -> !it.actions().isEmpty()) - behind,
            count(Result::needsApproval),
            count(it -> it.actions().isEmpty() && it.error().isEmpty()),
            count(it -> !it.error().isEmpty()),
            behind == 0 ? "" : ", " + behind + " leaving data behind");
  }

  private static boolean isLeftBehind(Result result) {
    return result.actions().stream().anyMatch(it -> it.verb().equals(PlanRequest.RETAIN));
  }

  private static String heading(String namespace, Result result) {
    var plan =
        result.actions().isEmpty()
            ? "no changes"
            : isLeftBehind(result)
                ? "leaves its data behind"
                : "plan " + result.id() + (result.needsApproval() ? ", needs approval" : "");
    var state =
        result.error().isEmpty()
            ? plan
            : result.actions().isEmpty() ? "error" : plan + ", with an error";
    return result.kind()
        + " "
        + (namespace.isEmpty() ? "" : namespace + "/")
        + result.name()
        + ": "
        + state;
  }

  /**
   * Formats one result. The code fence is longer than any run of backticks inside it, so a user's
   * text cannot close it.
   */
  private String markdown(String namespace, Result result) {
    var body = body(result);
    var fence =
        "`"
            .repeat(
                Math.max(
                    3,
                    1
                        + Pattern.compile("`+")
                            .matcher(body)
                            .results()
                            .mapToInt(it -> it.group().length())
                            .max()
                            .orElse(0)));
    return "\n**"
        + heading(namespace, result)
        + "**\n"
        + (body.isEmpty() ? "" : "\n" + fence + "diff\n" + body + "\n" + fence + "\n");
  }

  private String body(Result result) {
    var said = Stream.of(result.note(), result.error()).filter(it -> !it.isEmpty());
    return Streams.concat(
            said,
            explain.lines(result.origins()),
            result.actions().stream().flatMap(PlanText::lines))
        .collect(joining("\n"));
  }

  private static Stream<String> lines(PlannedAction action) {
    var sign =
        switch (action.verb()) {
          case "create", "recreate" -> "+ ";
          case "delete", "replace" -> "- ";
          default -> "~ ";
        };
    var creates = sign.startsWith("+");
    var first =
        sign
            + action.verb()
            + " "
            + action.resource()
            + (action.losesData() ? " (loses data)" : "");
    return Stream.concat(
        Stream.of(first),
        action.fields().stream()
            .map(it -> "    " + it.field() + (creates ? " = " + it.after() : change(it))));
  }

  private static String change(PlannedField field) {
    return ": "
        + orUnset(field.before())
        + " -> "
        + orUnset(field.after())
        + (field.forcesReplacement() ? " (forces replacement)" : "");
  }

  private static String orUnset(String value) {
    return value.isEmpty() ? "unset" : value;
  }
}
