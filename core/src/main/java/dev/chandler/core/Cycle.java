package dev.chandler.core;

import com.google.common.collect.ImmutableList;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A dependency cycle, as a list of object names that starts and ends with the same object. */
public record Cycle(String field, List<String> names) {
  /** The shortest cycle through this object, if there is one. */
  public static Optional<Cycle> through(
      String field, String start, Function<String, List<String>> dependencies) {
    var seen = new HashSet<String>();
    var paths = new ArrayDeque<List<String>>(List.of(List.of(start)));
    while (!paths.isEmpty()) {
      var path = paths.remove();
      for (var next : dependencies.apply(path.getLast())) {
        var longer = ImmutableList.<String>builder().addAll(path).add(next).build();
        if (next.equals(start)) {
          return Optional.of(new Cycle(field, longer));
        }
        if (seen.add(next)) {
          paths.add(longer);
        }
      }
    }
    return Optional.empty();
  }

  public Problem asProblem() {
    return new Problem(field, "makes a cycle: " + String.join(" -> ", names));
  }
}
