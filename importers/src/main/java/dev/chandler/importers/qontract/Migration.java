package dev.chandler.importers.qontract;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import dev.chandler.core.CommandFailure;
import dev.chandler.importers.estate.Remark;
import dev.chandler.manifests.document.InputError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Which entries of a tree move, and which stay.
 *
 * @param moves one for every entry, selected or not
 * @param general the remarks that belong to no entry
 */
public record Migration(List<Move> moves, Set<Remark> general, ImportOptions choices) {
  public static Migration of(Tree tree, ImportOptions choices) {
    var unreadable = new ArrayList<InputError>();
    var general = new LinkedHashSet<Remark>();
    var entries =
        tree.namespaces(unreadable).stream()
            .flatMap(it -> Entry.allIn(it, tree, choices, general).stream())
            .toList();
    unreadable.forEach(it -> general.add(Field.remarkOf(Remark.Kind.ERROR, it)));

    var inventory = new Inventory(tree, entries);
    var moves = entries.stream().map(it -> new Move(it, inventory, choices)).toList();
    moves.stream().filter(it -> it.entry().active()).forEach(Move::declareAll);

    var migration = new Migration(moves, general, choices);
    migration.checkChoices(tree);
    migration.translate();
    for (var move : migration.going()) {
      move.entry().own().listUnread();
      move.entry().values().listUnread();
    }
    migration.refuseMixedNamespaces();
    return migration;
  }

  /**
   * Translates the entries that move. An entry that the translators refuse may hold back others,
   * and no object may refer to those, so this repeats until no further entry stays.
   */
  private void translate() {
    var ties = new Ties(moves);
    ties.refuseTwins();
    var done = new HashSet<Batch>();
    for (int before = -1; before != going().size(); ) {
      ties.holdBack();
      before = going().size();
      going().stream()
          .collect(
              groupingBy(it -> List.of(it.entry().namespace().key(), it.entry().account().name())))
          .values()
          .stream()
          .map(Batch::new)
          .filter(it -> !done.contains(it))
          .toList()
          .forEach(
              batch -> {
                batch.translate(choices);
                done.add(batch);
              });
    }
  }

  List<Move> selected() {
    return moves.stream().filter(Move::isSelected).toList();
  }

  List<Move> going() {
    return moves.stream().filter(Move::goes).toList();
  }

  /** Returns the remarks without duplicates, which arise when entries share a file. */
  List<Remark> remarks() {
    return Stream.concat(general.stream(), selected().stream().flatMap(it -> it.remarks().stream()))
        .distinct()
        .toList();
  }

  public long errors() {
    return remarks().stream().filter(it -> it.kind() == Remark.Kind.ERROR).count();
  }

  private void checkChoices(Tree tree) {
    if (selected().isEmpty() && general.isEmpty()) {
      throw new CommandFailure(
          moves.isEmpty()
              ? "no file in " + tree.folder() + " has entries under externalResources"
              : "no entry matches; those with entries are, as cluster/namespace: "
                  + sorted(it -> it.namespace().key()));
    }
    for (var name : choices.accounts().keySet()) {
      if (errors() == 0
          && moves.stream().noneMatch(it -> it.entry().account().name().equals(name))) {
        throw new CommandFailure(
            "--account: no entry is in account "
                + name
                + "; there are "
                + sorted(it -> it.account().name()));
      }
    }
  }

  private String sorted(Function<Entry, String> name) {
    return moves.stream()
        .map(it -> name.apply(it.entry()))
        .filter(it -> !it.isEmpty())
        .distinct()
        .sorted()
        .collect(joining(", "));
  }

  private void refuseMixedNamespaces() {
    going().stream()
        .map(it -> it.entry().namespace())
        .collect(
            groupingBy(
                Namespace::name,
                TreeMap::new,
                mapping(Namespace::cluster, toCollection(TreeSet::new))))
        .forEach(
            (name, clusters) -> {
              if (clusters.size() > 1) {
                throw new CommandFailure(
                    "namespace "
                        + name
                        + " is in the clusters "
                        + String.join(" and ", clusters)
                        + ", and manifests go to one; choose it with --cluster");
              }
            });
  }
}
