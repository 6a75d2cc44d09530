package dev.chandler.databricks;

import static java.util.stream.Collectors.joining;

import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.List;

/**
 * The objects in a metastore or a schema, which would be deleted with it.
 *
 * @param holder the container's name in messages, such as {@code Its metastore}
 * @param items each object with its type, such as {@code share sales}
 */
public record Contents(String holder, List<String> items) {
  private static final int SHOWN = 10;

  /** Throws a failure that names the first few items, unless there are none. */
  public void requireNone() {
    if (!items.isEmpty()) {
      var rest = items.size() > SHOWN ? " and " + (items.size() - SHOWN) + " more" : "";
      throw refusal(holder + " has " + items.stream().limit(SHOWN).collect(joining(", ")) + rest);
    }
  }

  /**
   * Lists the items as deletions in a plan. They need no calls of their own, because deleting their
   * container deletes them.
   */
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
