package dev.chandler.sdk.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;

/** Works out which item of the original list each item of an edited list came from. */
final class ListAlignment {
  static final int NEW = -1;

  /** Above this size, the alignment table would cost more than a longer patch does. */
  private static final long MAX_CELLS = 250_000;

  private ListAlignment() {}

  /**
   * Returns, for each item of {@code after}, its index in {@code before} or {@link #NEW}. The
   * indexes are in ascending order.
   */
  static int[] origins(JsonNode before, JsonNode after) {
    var origins = new int[after.size()];
    Arrays.fill(origins, NEW);
    int start = 0;
    int oldEnd = before.size();
    int newEnd = after.size();
    for (;
        start < oldEnd && start < newEnd && before.get(start).equals(after.get(start));
        start++) {
      origins[start] = start;
    }
    while (start < oldEnd
        && start < newEnd
        && before.get(oldEnd - 1).equals(after.get(newEnd - 1))) {
      origins[--newEnd] = --oldEnd;
    }
    int rows = oldEnd - start;
    int columns = newEnd - start;
    if ((long) rows * columns > MAX_CELLS) {
      for (int i = start; i < Math.min(oldEnd, newEnd); i++) {
        origins[i] = i;
      }
      return origins;
    }
    var best = new int[rows + 1][columns + 1];
    for (int i = rows - 1; i >= 0; i--) {
      for (int j = columns - 1; j >= 0; j--) {
        int paired = best[i + 1][j + 1] + likeness(before.get(start + i), after.get(start + j));
        best[i][j] = Math.max(paired, Math.max(best[i + 1][j], best[i][j + 1]));
      }
    }
    int i = 0;
    int j = 0;
    while (i < rows && j < columns) {
      int likeness = likeness(before.get(start + i), after.get(start + j));
      if (likeness > 0 && best[i][j] == best[i + 1][j + 1] + likeness) {
        origins[start + j++] = start + i++;
      } else if (best[i][j] == best[i + 1][j]) {
        i++;
      } else {
        j++;
      }
    }
    return origins;
  }

  /**
   * Whether two items have the same name, which is how Kubernetes identifies the items of most
   * lists.
   */
  static boolean haveOneName(JsonNode one, JsonNode other) {
    return one.has("name") && one.get("name").equals(other.get("name"));
  }

  private static int likeness(JsonNode one, JsonNode other) {
    if (haveOneName(one, other)) {
      return one.equals(other) ? 4 : 3;
    } else if (one.equals(other)) {
      return 4;
    } else if (one.isObject() && other.isObject()) {
      return one.propertyStream().anyMatch(it -> it.getValue().equals(other.get(it.getKey())))
          ? 1
          : 0;
    }
    return one.getNodeType() == other.getNodeType() ? 1 : 0;
  }
}
