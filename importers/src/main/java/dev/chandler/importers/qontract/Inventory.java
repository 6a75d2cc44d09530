package dev.chandler.importers.qontract;

import dev.chandler.importers.estate.ObjectNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All entries of the tree, whatever the filters, since entries of one account depend on each other.
 */
final class Inventory {
  private final Tree tree;
  private final Map<List<String>, Entry> byIdentifier = new HashMap<>();
  private final Map<String, ObjectNames> names = new HashMap<>();

  Inventory(Tree tree, List<Entry> entries) {
    this.tree = tree;
    for (var entry : entries) {
      namesBeside(entry).reserve(entry.secretName());
      if (entry.active()) {
        byIdentifier.putIfAbsent(
            List.of(entry.account().name(), entry.provider(), entry.identifier()), entry);
      }
    }
  }

  /** The file that a field such as {@code parameter_group} names. */
  Field file(Field path) {
    return tree.resource(path);
  }

  /** Finds an entry among those that the old pipeline acts on. */
  Optional<Entry> find(AwsAccount account, String provider, String identifier) {
    return Optional.ofNullable(byIdentifier.get(List.of(account.name(), provider, identifier)));
  }

  /** Names an object so that it clashes with no other, and with no old Secret of its namespace. */
  String takeName(Entry entry, String kind, String wanted) {
    return namesBeside(entry).take(kind, wanted, entry.provider());
  }

  private ObjectNames namesBeside(Entry entry) {
    return names.computeIfAbsent(entry.namespace().key(), _ -> new ObjectNames());
  }
}
