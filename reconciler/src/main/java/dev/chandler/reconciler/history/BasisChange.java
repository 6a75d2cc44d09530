package dev.chandler.reconciler.history;

import com.google.common.collect.Maps;
import dev.chandler.api.HistoryEntry;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ProvidesAccount;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How the basis that a reconcile applies differs from the one in force. That shows which other
 * objects have changed this one, and their own histories show who changed them.
 *
 * @param from empty if no basis is in force, as while a change is partly applied
 * @param changed the other objects that have changed, less an Account that is known to have had no
 *     effect
 */
record BasisChange(
    Optional<LedgerEntry.Basis> from,
    LedgerEntry.Basis to,
    List<Reference> changed,
    Kinds kinds,
    Histories histories) {

  static BasisChange of(
      KindType<?, ?> kind, Ledger ledger, LedgerEntry.Basis to, Kinds kinds, Histories histories) {
    var from = ledger.entry().basisInForce();
    var effect = new AccountEffect(kind, ledger);
    var changed =
        from.stream()
            .flatMap(it -> changedReferences(it, to))
            .filter(it -> !isAccount(it, kinds) || effect.isPossible(it, from.orElseThrow(), to))
            .toList();
    return new BasisChange(from, to, changed, kinds, histories);
  }

  private static Stream<Reference> changedReferences(LedgerEntry.Basis from, LedgerEntry.Basis to) {
    return Maps.difference(from.references(), to.references()).entriesDiffering().keySet().stream()
        .sorted()
        .map(Reference::parse);
  }

  private static boolean isAccount(Reference reference, Kinds kinds) {
    return kinds.named(reference.kind()).map(KindType::logic).orElse(null)
        instanceof ProvidesAccount;
  }

  boolean isNew() {
    return !from.equals(Optional.of(to));
  }

  /** Whether any object that this one follows or refers to has changed. */
  boolean comesFromOthers() {
    return !changed.isEmpty();
  }

  /** Whether such a change alters the spec, as a Preset's defaults do. */
  boolean altersSpec() {
    return comesFromOthers() && !from.orElseThrow().spec().equals(to.spec());
  }

  /** The basis holds passwords, so its digest is keyed. */
  String digest() {
    return histories.key().sign("history/" + Json.write(to));
  }

  List<HistoryEntry.Field> changes() {
    return from.map(it -> between(it.spec(), to.spec())).orElse(List.of());
  }

  List<HistoryEntry.Source> sources() {
    return changed.stream()
        .map(it -> new HistoryEntry.Source(it.toString(), editorsOf(it)))
        .toList();
  }

  /**
   * The last editor of a source may have changed something else, or something that has yet to be
   * rolled out. So this looks for the edits that gave the fields their values, or else for the one
   * that made the revision.
   */
  private List<String> editorsOf(Reference source) {
    if (kinds.named(source.kind()).filter(it -> !it.isCloud()).isEmpty()) {
      return List.of();
    }
    var before = from.orElseThrow().outputsOf(source);
    var after = to.outputsOf(source);
    var newestFirst =
        histories
            .itemsIfReadable(new History.Key(new ObjectKey(source.kind(), "", source.name()), ""))
            .reversed();
    var edits =
        between(before, after).stream()
            .flatMap(field -> newestFirst.stream().filter(it -> sets(it, field)).limit(1))
            .toList();
    var revision = after.text(Status.REVISION).filter(_ -> edits.isEmpty());
    return Stream.concat(
            edits.stream(),
            revision
                .filter(it -> !before.text(Status.REVISION).equals(Optional.of(it)))
                .flatMap(it -> making(it, newestFirst))
                .stream())
        .flatMap(it -> it.entry().askedBy().stream())
        .distinct()
        .toList();
  }

  private static boolean sets(History.Item edit, HistoryEntry.Field field) {
    return edit.entry().changes().stream()
        .anyMatch(it -> it.field().equals(field.field()) && it.after().equals(field.after()));
  }

  /** The source's Ledger has a revision a moment before its open entry does. */
  private static Optional<History.Item> making(String revision, List<History.Item> newestFirst) {
    return newestFirst.stream()
        .filter(it -> it.revision() != null)
        .dropWhile(it -> !revision.equals(it.revision()))
        .takeWhile(it -> revision.equals(it.revision()))
        .reduce((_, older) -> older)
        .or(
            () ->
                newestFirst.stream()
                    .limit(1)
                    .filter(it -> it.revision() == null)
                    .filter(it -> it.entry().result() == HistoryEntry.Result.Pending)
                    .findFirst());
  }

  private List<HistoryEntry.Field> between(Outputs before, Outputs after) {
    var fields = new SpecFields(histories.key());
    return SpecFields.changes(fields.of(before), fields.of(after));
  }
}
