package dev.chandler.cli.plan;

import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.runtime.text.Printable;
import java.util.List;

/**
 * The plan of one object.
 *
 * @param namespace empty for a cluster-scoped object
 */
record PlannedObject(String namespace, Result result) {
  boolean changes() {
    return !result.actions().isEmpty();
  }

  boolean hasError() {
    return !result.error().isEmpty();
  }

  boolean isLeftBehind() {
    return result.actions().stream().anyMatch(it -> it.verb().equals(PlanRequest.RETAIN));
  }

  List<String> marks() {
    return Marks.inOrder(result.actions().stream().flatMap(it -> it.marks().stream()));
  }

  List<PlannedAction> actionsMarked(String mark) {
    return result.actions().stream().filter(it -> it.marks().contains(mark)).toList();
  }

  /** Whether a reviewer has more to look at than changes that are routine. */
  boolean needsAttention() {
    return !marks().isEmpty() || hasError() || isLeftBehind() || result.needsApproval();
  }

  String title() {
    return Printable.line(
        result.kind() + " " + (namespace.isEmpty() ? "" : namespace + "/") + result.name());
  }

  String state() {
    if (!changes()) {
      return hasError() ? "error" : "no changes";
    }
    var id = result.id().isEmpty() ? "changes" : "plan " + Printable.line(result.id());
    return (isLeftBehind() ? "leaves its data behind" : id)
        + (result.needsApproval() ? ", needs approval" : "")
        + (hasError() ? ", with an error" : "");
  }
}
