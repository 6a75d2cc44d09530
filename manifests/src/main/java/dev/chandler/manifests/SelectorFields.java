package dev.chandler.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Outputs;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the namespace selectors in a kind's spec. A selector whose labels were left blank, for
 * example by commenting them out, would select every namespace.
 */
public record SelectorFields(KindType<?, ?> kind) {
  /**
   * A pattern that finds a blank selector in the JSON that a client-side {@code kubectl apply}
   * records.
   */
  public static final String BLANK_AS_APPLIED =
      "\"match(Labels|Expressions)\":(null|[{][}]|[\\[][\\]]|[{][^}]*:null)";

  public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  /**
   * The location of a selector in the spec.
   *
   * @param list the list field whose items each have the selector; empty if the selector is a field
   *     of the spec itself
   */
  public record Place(String list, String field) {}

  private static final Map<String, List<Place>> PLACES = new ConcurrentHashMap<>();

  public List<Place> places() {
    return PLACES.computeIfAbsent(
        kind.name(),
        _ -> {
          var spec = kind.schema().at("/properties/spec");
          return Stream.concat(
                  in(spec).map(it -> new Place("", it)),
                  spec.path("properties")
                      .propertyStream()
                      .flatMap(
                          list ->
                              in(list.getValue().path("items"))
                                  .map(it -> new Place(list.getKey(), it))))
              .toList();
        });
  }

  /**
   * A status warning for an object that was stored with a blank selector. Such a selector still
   * selects every namespace.
   */
  public Outputs warning(JsonNode spec, String lastApplied) {
    var blank =
        places().stream()
            .filter(
                place ->
                    (place.list().isEmpty()
                            ? Stream.of(spec)
                            : spec.path(place.list()).valueStream())
                        .map(it -> it.path(place.field()))
                        .anyMatch(
                            it ->
                                it.isObject()
                                    && it.path("matchLabels").isEmpty()
                                    && it.path("matchExpressions").isEmpty()
                                    && (it.has("matchLabels")
                                        || it.has("matchExpressions")
                                        || Pattern.compile(BLANK_AS_APPLIED)
                                            .matcher(lastApplied)
                                            .find())))
            .map(it -> "spec." + (it.list().isEmpty() ? "" : it.list() + "[].") + it.field())
            .toList();
    return blank.isEmpty()
        ? Outputs.NONE
        : Outputs.note(
            "selector",
            "Warning: "
                + String.join(", ", blank)
                + " has blank labels, and so selects every namespace. Write the labels, or {} if that is meant");
  }

  private static Stream<String> in(JsonNode schema) {
    return schema
        .path("properties")
        .propertyStream()
        .filter(it -> it.getValue().path("properties").has("matchLabels"))
        .map(Map.Entry::getKey);
  }
}
