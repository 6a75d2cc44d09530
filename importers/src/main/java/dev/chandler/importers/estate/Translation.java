package dev.chandler.importers.estate;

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
    var check = new DraftCheck(drafts);
    drafts.all().forEach(check::repair);
    authors.forEach(
        (draft, translator) -> {
          if (drafts.has(draft)) {
            var before = draft.spec().deepCopy();
            translator.link(draft, drafts);
            if (drafts.has(draft) && !before.equals(draft.spec())) {
              check.repair(draft);
            }
          }
        });
    var taken = drafts.takenPlaces();
    var staying =
        estate.instances().stream()
            .filter(it -> !taken.containsKey(it.place()))
            .map(it -> drafts.whyItStays(it).orElseGet(() -> unknown(it)))
            .toList();
    return new Translation(estate, target, drafts.all(), staying);
  }

  private static Remark unknown(Instance resource) {
    return new Remark(
        Remark.Kind.STAYS,
        resource.place(),
        "no kind or built-in Recipe takes this " + resource.type());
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
