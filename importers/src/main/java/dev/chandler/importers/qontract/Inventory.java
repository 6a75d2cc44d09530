package dev.chandler.importers.qontract;

import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All entries of the tree, whatever the filters, since entries of one account depend on each other.
 */
final class Inventory {
  private final Map<List<String>, Entry> byIdentifier = new HashMap<>();
  private final Map<String, List<Entry>> byNamespace;

  Inventory(List<Entry> entries) {
    var active = entries.stream().filter(Entry::active).toList();
    active.forEach(
        it ->
            byIdentifier.putIfAbsent(
                List.of(it.account().name(), it.provider(), it.identifier()), it));
    byNamespace = active.stream().collect(groupingBy(it -> it.namespace().key()));
  }

  /** Finds an entry among those that the old pipeline acts on. */
  Optional<Entry> find(AwsAccount account, String provider, String identifier) {
    return Optional.ofNullable(byIdentifier.get(List.of(account.name(), provider, identifier)));
  }

  /** Returns the active entries in an entry's namespace, including the entry itself. */
  List<Entry> beside(Entry entry) {
    return byNamespace.getOrDefault(entry.namespace().key(), List.of());
  }
}
