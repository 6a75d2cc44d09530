package dev.chandler.cli.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.core.Json;
import dev.chandler.runtime.text.Printable;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The plans of all objects, and what every format says of them as a whole.
 *
 * @param warnings what is doubtful in the files, or could not be compared
 */
record PlanReport(List<PlannedObject> objects, List<String> warnings) {
  private static final String LEFT_BEHIND = "leaves its data behind";
  private static final int MOST_ACTIONS_NAMED = 2;
  private static final int LONGEST_ENTRY = 200;

  /** Takes results that are keyed by namespace. */
  static PlanReport of(Map<String, List<Result>> results) {
    return new PlanReport(
        results.entrySet().stream()
            .flatMap(it -> it.getValue().stream().map(each -> new PlannedObject(it.getKey(), each)))
            .toList(),
        List.of());
  }

  PlanReport with(List<String> found) {
    return new PlanReport(objects, List.copyOf(found));
  }

  /** Whether a reviewer has nothing to read. */
  boolean isEmpty() {
    return !hasChanges() && !hasErrors() && warnings.isEmpty();
  }

  boolean hasChanges() {
    return count(PlannedObject::changes) > 0;
  }

  boolean hasErrors() {
    return count(PlannedObject::hasError) > 0;
  }

  /** The marked objects first, then the others that need attention, and the unchanged ones last. */
  List<PlannedObject> inReadingOrder() {
    return objects.stream()
        .sorted(
            Marks.gravestFirst(PlannedObject::marks)
                .thenComparing(it -> !it.needsAttention())
                .thenComparing(it -> !it.changes()))
        .toList();
  }

  List<String> marks() {
    return Marks.inOrder(objects.stream().flatMap(it -> it.marks().stream()));
  }

  /** The topics of the summary: the marks, and last the data that a removal leaves behind. */
  List<String> topics() {
    return Stream.concat(
            marks().stream(),
            Stream.of(LEFT_BEHIND).filter(_ -> count(PlannedObject::isLeftBehind) > 0))
        .toList();
  }

  /** One escaped line for each object under a topic. For a mark, it names the marked actions. */
  List<String> entries(String mark) {
    if (mark.equals(LEFT_BEHIND)) {
      return objects.stream()
          .filter(PlannedObject::isLeftBehind)
          .map(PlannedObject::title)
          .toList();
    }
    return objects.stream()
        .filter(it -> it.marks().contains(mark))
        .map(it -> Ascii.truncate(entry(it, mark), LONGEST_ENTRY, "..."))
        .toList();
  }

  private static String entry(PlannedObject object, String mark) {
    var actions = object.actionsMarked(mark);
    int more = actions.size() - MOST_ACTIONS_NAMED;
    return actions.stream()
        .limit(MOST_ACTIONS_NAMED)
        .map(it -> Printable.line(it.verb() + " " + it.resource()))
        .collect(joining(", ", object.title() + ": ", more > 0 ? ", and " + more + " more" : ""));
  }

  String counts() {
    long behind = count(PlannedObject::isLeftBehind);
    return "%d to change, %d needing approval, %d unchanged, %d with errors%s."
        .formatted(
            count(PlannedObject::changes) - behind,
            count(it -> it.result().needsApproval()),
            count(it -> !it.changes() && !it.hasError()),
            count(PlannedObject::hasError),
            behind == 0 ? "" : ", " + behind + " leaving data behind");
  }

  private long count(Predicate<PlannedObject> which) {
    return objects.stream().filter(which).count();
  }

  /** Programs find objects by their place, so the marks do not change the order here. */
  String json() {
    var trees =
        objects.stream()
            .map(
                it ->
                    Json.convert(it.result(), ObjectNode.class)
                        .put("namespace", it.namespace())
                        .<ObjectNode>set("marks", Json.convert(it.marks(), JsonNode.class)))
            .toList();
    return Json.pretty(
            Map.of(
                "changes", hasChanges(), "marks", marks(), "objects", trees, "warnings", warnings))
        .strip();
  }
}
