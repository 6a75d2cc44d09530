package dev.chandler.importers.estate;

import com.google.common.collect.Maps;
import dev.chandler.api.Drift;
import dev.chandler.api.ReportableSpec;
import dev.chandler.operator.kinds.AllKinds;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * The objects that adopt an estate, and the resources that stay where they are.
 *
 * @param staying one remark for each resource that no object takes over
 */
public record Translation(Estate estate, Target target, List<Draft> objects, List<Remark> staying) {

  /** Runs the translators in order. A resource goes to the first that takes it. */
  public static Translation of(Estate estate, Target target, List<Translator> translators) {
    var drafts = new Drafts(estate, target);
    var authors = new LinkedHashMap<Draft, Translator>();
    for (var translator : translators) {
      translator.draft(drafts);
      drafts.all().forEach(it -> authors.putIfAbsent(it, translator));
    }
    drafts.joinTwins();
    var check = new DraftCheck(drafts);
    drafts.all().forEach(check::repair);
    var unlinked = Maps.toMap(drafts.all(), it -> it.spec().deepCopy());
    authors.forEach(
        (draft, translator) -> {
          if (drafts.has(draft)) {
            translator.link(draft, drafts);
          }
        });
    drafts.all().stream().filter(it -> !it.spec().equals(unlinked.get(it))).forEach(check::repair);
    var taken = drafts.takenPlaces();
    var staying =
        estate.instances().stream()
            .filter(it -> !taken.containsKey(it.place()))
            .map(it -> drafts.whyItStays(it).orElseGet(() -> unknown(it)))
            .toList();
    return new Translation(estate, target, drafts.all(), staying);
  }

  private static Remark unknown(Instance resource) {
    var why =
        resource.type().matches("aws_(s3_bucket|sqs_queue|sns_topic|iam_role)_policy(_attachment)?")
            ? "is part of a resource that does not move"
            : "no kind or built-in Recipe takes this " + resource.type() + " by itself";
    return new Remark(Remark.Kind.STAYS, resource.place(), why);
  }

  /** Sets {@code spec.drift} of each object that adopts something, and whose kind has the field. */
  public void setDrift(Drift drift) {
    objects.stream()
        .filter(it -> it.spec().path("adopt").asBoolean())
        .filter(
            it -> ReportableSpec.class.isAssignableFrom(AllKinds.OFFLINE.get(it.kind()).specType()))
        .forEach(it -> it.set("drift", drift));
  }

  /** The resources that the old tool must release. */
  public List<Instance> taken() {
    var taken = new LinkedHashMap<String, Instance>();
    objects.forEach(draft -> draft.taken().forEach(it -> taken.put(it.place(), it)));
    return List.copyOf(taken.values());
  }

  public List<Remark> remarks() {
    return Stream.concat(objects.stream().flatMap(it -> it.remarks().stream()), staying.stream())
        .distinct()
        .toList();
  }
}
