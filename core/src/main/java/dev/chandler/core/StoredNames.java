package dev.chandler.core;

import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The names of what a step may have written to, in its part of the Ledger. Add a name before the
 * write, and drop it only once nothing is left to do there, so that an apply may end at any point.
 *
 * <p>One name is stored as it is, and several as a JSON array. So no name may start with {@code
 * ["}.
 */
public record StoredNames(StepContext context, String key) {
  /** Returns the names, in order. */
  public Set<String> all() {
    var names = new TreeSet<String>();
    context
        .stored(key)
        .map(it -> it.startsWith("[\"") ? List.of(Json.read(it, String[].class)) : List.of(it))
        .ifPresent(names::addAll);
    return names;
  }

  public void add(Collection<String> more) {
    var names = new TreeSet<>(all());
    names.addAll(more);
    set(names);
  }

  public void set(Set<String> names) {
    context.store(
        key, names.size() > 1 ? Json.write(new TreeSet<>(names)) : Iterables.getFirst(names, null));
  }
}
