package dev.chandler.importers.terraform;

import com.google.common.collect.Iterables;
import dev.chandler.api.Wildcards;
import dev.chandler.core.CommandFailure;
import dev.chandler.importers.estate.Instance;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which resources of the states are to be imported.
 *
 * @param only addresses of resources, blocks or modules; empty for all
 * @param except the same, for what is to stay
 */
public record Selection(List<String> only, List<String> except) {

  private static boolean names(String pattern, Instance resource) {
    return Stream.of(resource.address(), resource.block())
        .anyMatch(
            address ->
                Stream.of(pattern, pattern + ".*", pattern + "[*")
                    .anyMatch(it -> Wildcards.covers(it, address)));
  }

  /** Whether a resource may be the one that an object is about. Its satellites follow it. */
  boolean includes(Instance resource) {
    return (only.isEmpty() || only.stream().anyMatch(it -> names(it, resource)))
        && !excludes(resource);
  }

  boolean excludes(Instance resource) {
    return except.stream().anyMatch(it -> names(it, resource));
  }

  /** Refuses an address that names nothing, since a typo would move what was meant to stay. */
  void check(List<Instance> resources) {
    for (var pattern : Iterables.concat(only, except)) {
      if (resources.stream().noneMatch(it -> names(pattern, it))) {
        throw new CommandFailure(
            "no resource has the address "
                + pattern
                + ". terraform state list shows the addresses");
      }
    }
  }
}
