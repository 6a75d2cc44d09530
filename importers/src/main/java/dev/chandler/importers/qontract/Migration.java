package dev.chandler.importers.qontract;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import dev.chandler.core.CommandFailure;
import dev.chandler.manifests.document.InputError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
    unreadable.forEach(it -> general.add(new Remark(Remark.Kind.ERROR, it)));

    var names = new HashMap<String, Names>();
    var moves =
        entries.stream()
            .map(
                it ->
                    new Move(
                        it, names.computeIfAbsent(it.namespace().key(), _ -> new Names()), choices))
            .toList();
    moves.forEach(it -> it.names().reserve(it.entry().secretName()));
    var inventory = new Inventory(entries);
    moves.stream().filter(it -> it.entry().active()).forEach(it -> translate(it, tree, inventory));

    var migration = new Migration(moves, general, choices);
    migration.checkChoices(tree);
    migration.selected().forEach(Migration::check);
    migration.refuseTwins();
    migration.holdBackDependents();
    migration.refuseMixedNamespaces();
    return migration;
  }

  private static void translate(Move move, Tree tree, Inventory inventory) {
    var entry = move.entry();
    switch (entry.provider()) {
      case "elasticache" -> new CacheEntry(move).translate(tree);
      case "msk" -> new KafkaEntry(move).translate();
      case "rds" -> new DatabaseEntry(move).translate(tree, inventory);
      case "s3" -> new BucketEntry(move).translate(inventory);
      case "sqs" -> new QueueEntry(move).translate(tree, inventory);
      // These entries stay, but share their IAM user's state addresses with an s3 or sqs entry that
      // has the same identifier.
      case "aws-iam-service-account", "dynamodb", "ecr", "s3-sqs", "s3-cloudfront" -> {
        move.userInState();
        if (!entry.provider().equals("aws-iam-service-account")
            || entry.own().get("user_policy").isPresent()) {
          move.policyInState(entry.identifier());
        }
      }
      default -> {}
    }
  }

  private static void check(Move move) {
    if (move.goes()) {
      move.drafts().forEach(ManifestBuilder::check);
      move.entry().own().listUnread();
      move.entry().values().listUnread();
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

  /**
   * Reports an error if two entries have the same Secret, or two objects have the same cloud
   * resource.
   */
  private void refuseTwins() {
    var claims = new HashMap<List<String>, Entry>();
    for (var move : moves) {
      var entry = move.entry();
      if (!entry.active() || entry.identifier().isEmpty()) {
        continue;
      }
      claim(
          claims,
          List.of(entry.namespace().key(), entry.secretName()),
          entry,
          "Secret " + entry.secretName());
      for (var draft : move.drafts()) {
        var name = draft.get("name");
        if (!name.isEmpty()) {
          var scope =
              draft.kind().equals("Bucket") ? "" : draft.get("region") + draft.get("kafkaCluster");
          claim(
              claims,
              List.of(draft.kind(), draft.get("account"), scope, name),
              entry,
              "the cloud name " + name);
        }
      }
    }
  }

  private static void claim(
      Map<List<String>, Entry> claims, List<String> key, Entry entry, String what) {
    var first = claims.putIfAbsent(key, entry);
    if (first != null) {
      first
          .own()
          .get("identifier")
          .fail(what + " is also that of " + entry + " at " + entry.own().place());
      entry
          .own()
          .get("identifier")
          .fail(what + " is also that of " + first + " at " + first.own().place());
    }
  }

  /**
   * Holds back the entries that are tied to an entry that stays. This repeats until nothing
   * changes, since each entry that stays may hold back another.
   */
  private void holdBackDependents() {
    var byEntry = new HashMap<Field, Move>();
    moves.forEach(it -> byEntry.put(it.entry().own(), it));
    for (int before = -1; before != going().size(); ) {
      before = going().size();
      for (var move : moves) {
        for (var link : move.needs()) {
          if (move.goes() && !requireNonNull(byEntry.get(link.target().own())).goes()) {
            link.field()
                .remark(Remark.Kind.STAYS, "needs " + link.target() + ", which does not move");
          }
        }
        for (var link : move.pins()) {
          if (!move.goes() && requireNonNull(byEntry.get(link.target().own())).goes()) {
            link.target()
                .own()
                .get("identifier")
                .remark(
                    Remark.Kind.STAYS,
                    "the old pipeline needs it for "
                        + move.entry()
                        + " ("
                        + link.field().place()
                        + "), which does not move");
          }
        }
      }
    }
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
