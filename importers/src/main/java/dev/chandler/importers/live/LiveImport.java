package dev.chandler.importers.live;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.ImportRequest;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.ImportText;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Target;
import dev.chandler.importers.estate.Translation;
import dev.chandler.importers.estate.Translator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * An import of live resources.
 *
 * @param operator answers the request for one page
 */
public record LiveImport(
    String namespace,
    ImportRequest.Spec request,
    Function<ImportRequest.Spec, ImportRequest.Answer> operator) {
  /**
   * Reads every page, and only then translates, so that objects refer to those of other pages.
   *
   * @throws CommandFailure if the operator refuses, or finds nothing
   */
  public ImportText run(List<Translator> translators) {
    var pages = pages();
    var resources = new LinkedHashMap<String, Instance>();
    pages.stream()
        .flatMap(it -> it.resources().stream())
        .map(it -> Instance.of(it.type(), it.name(), Json.read(it.attributes())))
        .forEach(it -> resources.putIfAbsent(it.place(), it));
    var unread =
        pages.stream()
            .flatMap(it -> it.unread().stream())
            .distinct()
            .map(it -> new Remark(Remark.Kind.ERROR, "Account " + request.account(), it))
            .toList();
    if (resources.isEmpty() && unread.isEmpty()) {
      throw new CommandFailure(
          "nothing that namespace "
              + namespace
              + " may adopt has those tags. Check --region and the Account's spec.adoptable. AWS may take minutes to find a new tag");
    }
    var known = Map.of(request.account(), Json.read(pages.getFirst().account(), AccountSpec.class));
    var target = new Target(namespace, request.account(), Map.of(), known);
    return new ImportText(
        Translation.of(new Estate(List.copyOf(resources.values())), target, translators),
        List.of(),
        unread);
  }

  private List<ImportRequest.Answer> pages() {
    var pages = new ArrayList<ImportRequest.Answer>();
    do {
      var page =
          operator.apply(pages.isEmpty() ? request : request.continuing(pages.getLast().next()));
      if (!page.error().isEmpty()) {
        throw new CommandFailure(page.error());
      }
      pages.add(page);
    } while (!pages.getLast().next().isEmpty());
    return pages;
  }
}
