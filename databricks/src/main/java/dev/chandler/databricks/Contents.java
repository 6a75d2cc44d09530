package dev.chandler.databricks;

import static java.util.stream.Collectors.joining;

import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.List;

/**
 * What is in a metastore or a schema, and would go with it.
 *
 * @param holder such as {@code Its metastore}
 * @param items each with its type, such as {@code share sales}
 */
public record Contents(String holder, List<String> items) {
  private static final int SHOWN = 10;

  /** Throws a failure that names the first of them, if there are any. */
  public void requireNone() {
    if (!items.isEmpty()) {
      var rest = items.size() > SHOWN ? " and " + (items.size() - SHOWN) + " more" : "";
      throw refusal(holder + " has " + items.stream().limit(SHOWN).collect(joining(", ")) + rest);
    }
  }

  /** Lists them in the plan that deletes their holder, which takes them with it. */
  public void addTo(PlanBuilder changes) {
    items.forEach(it -> changes.delete(it, true, () -> {}));
  }

  static Failure refusal(String cause) {
    return Failure.permanent(
        Reason.NotEmpty,
        cause,
        "Nothing has been changed. Empty it, or set spec.forceDestroy, or keep it: undo the edit, or set spec.deletionPolicy to Retain.");
  }
}
