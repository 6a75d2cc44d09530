package dev.chandler.core;

import com.google.common.base.Joiner;
import java.util.List;

/** A fault in a spec, at a path such as {@code spec.cors[0].origins}. */
public record Problem(String field, String message) {
  public static String child(String path, String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  public static String item(String path, int index) {
    return path + "[" + index + "]";
  }

  /**
   * Throws if there are any problems.
   *
   * @throws Failure listing the problems
   */
  public static void refuseAny(List<Problem> problems) {
    if (!problems.isEmpty()) {
      throw Failure.permanent(Reason.InvalidSpec, Joiner.on("; ").join(problems), "Fix the spec.");
    }
  }

  @Override
  public String toString() {
    return field + ": " + message;
  }
}
