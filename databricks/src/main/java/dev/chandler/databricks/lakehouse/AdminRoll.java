package dev.chandler.databricks.lakehouse;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.core.Json;
import dev.chandler.core.StepContext;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The Ledger's record of the members that Chandler may have put in an admin group, as names by id.
 * Chandler removes no other members.
 */
record AdminRoll(StepContext context, String group) {
  private static final String KEY = "members";

  /**
   * The members of the group that the spec named last.
   *
   * @param former those of the groups that it named before, and may name again
   */
  private record Stored(
      String group,
      Map<String, String> members,
      @Nullable Map<String, Map<String, String>> former) {}

  Map<String, String> members() {
    return byGroup().getOrDefault(group, Map.of());
  }

  /** Call this before the members are put in the group. */
  void add(Map<String, String> more) {
    var members = new TreeMap<>(members());
    members.putAll(more);
    set(members);
  }

  /** Call this once the other recorded members have been removed. */
  void set(Map<String, String> members) {
    var former = byGroup();
    former.remove(group);
    context.store(KEY, Json.write(new Stored(group, members, former.isEmpty() ? null : former)));
  }

  private Map<String, Map<String, String>> byGroup() {
    var all = new TreeMap<String, Map<String, String>>();
    context
        .stored(KEY)
        .map(it -> Json.read(it, Stored.class))
        .ifPresent(
            it -> {
              all.putAll(requireNonNullElse(it.former(), Map.of()));
              all.put(it.group(), it.members());
            });
    return all;
  }
}
