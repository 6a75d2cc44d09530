package dev.chandler.importers.qontract;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Target;
import dev.chandler.importers.estate.Translation;
import dev.chandler.importers.estate.Translator;
import dev.chandler.importers.kinds.Translators;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The entries that move from one namespace and one AWS account. The shared translators see them
 * together, so that their objects can refer to each other.
 */
record Batch(List<Move> moves) {

  /** Gives each entry its objects, and puts the translators' remarks at the tree's fields. */
  void translate(ImportOptions choices) {
    var first = moves.getFirst().entry();
    // As in the old state, entries that declare one address share a resource.
    var instances = new LinkedHashMap<String, Instance>();
    moves.stream()
        .flatMap(it -> it.resources().stream())
        .map(Declared::instance)
        .forEach(it -> instances.putIfAbsent(it.place(), it));
    var translation =
        Translation.of(
            new Estate(List.copyOf(instances.values())),
            new Target(
                first.namespace().name(), choices.accountFor(first.account()), Map.of(), Map.of()),
            Streams.concat(
                    Stream.<Translator>of(this::chooseNames),
                    Translators.ALL.stream(),
                    Stream.<Translator>of(this::addGivenFields))
                .toList());
    translation.objects().forEach(KeyEntry::removeUnknownArn);
    var drafts = Maps.uniqueIndex(translation.objects(), Draft::toString);
    var remarks = translation.remarks().stream().collect(groupingBy(Remark::place));
    moves.forEach(it -> record(it, drafts, remarks));
  }

  private Stream<PlannedObject> objects() {
    return moves.stream().flatMap(it -> it.objects().stream());
  }

  private void chooseNames(Drafts drafts) {
    objects()
        .filter(PlannedObject::adopts)
        .forEach(it -> drafts.chooseName(it.main().instance(), it.name()));
  }

  private void addGivenFields(Drafts drafts) {
    for (var object : objects().toList()) {
      if (!object.adopts()) {
        var user = object.main().instance();
        drafts.use(object.kind(), user, object.name()).take(user);
      }
      drafts.named(object.kind(), object.name()).ifPresent(object::addTo);
    }
  }

  private static void record(
      Move move, Map<String, Draft> drafts, Map<String, List<Remark>> remarks) {
    var placed = new ArrayList<Remark>();
    for (var resource : move.resources()) {
      var isMain = move.objects().stream().anyMatch(it -> it.main().equals(resource));
      remarks
          .getOrDefault(resource.instance().place(), List.of())
          .forEach(it -> placed.add(placed(it, resource, isMain)));
    }
    var own = new ArrayList<Draft>();
    for (var object : move.objects()) {
      var draft = drafts.get(object.toString());
      if (draft != null) {
        object.checkIn(draft);
        own.add(draft);
      } else if (placed.stream().noneMatch(it -> it.kind() == Remark.Kind.STAYS)) {
        object
            .main()
            .origin()
            .remark(Remark.Kind.STAYS, "no " + object.kind() + " can describe it");
      }
    }
    move.translatedAs(own, placed);
  }

  /**
   * An entry leaves the tree as a whole. So a part that no object takes does not stay with the old
   * pipeline, as it would with a Terraform configuration.
   */
  private static Remark placed(Remark remark, Declared resource, boolean isMain) {
    var field = resource.subjectOf(remark);
    if (isMain) {
      return field.toRemark(
          remark.kind(),
          remark
              .message()
              .replace(
                  "Import it with that --namespace", "Move the entry to that namespace's file"));
    }
    return remark.kind() == Remark.Kind.STAYS
        ? field.toRemark(
            Remark.Kind.OMISSION,
            "stays in AWS as it is, and Chandler does not manage it: " + remark.message())
        : field.toRemark(remark.kind(), remark.place() + ": " + remark.message());
  }
}
