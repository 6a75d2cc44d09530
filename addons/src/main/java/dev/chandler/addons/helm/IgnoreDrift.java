package dev.chandler.addons.helm;

import com.google.common.base.Splitter;
import dev.chandler.addons.kubernetes.FieldPath;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.core.Problem;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The entries of {@code spec.ignoreDrift}. Each has the form {@code Kind}, {@code Kind/name} or
 * {@code Kind/name/path}.
 */
public record IgnoreDrift(List<String> entries) {
  private static final String FIELD = "spec.ignoreDrift";
  private static final String ANY = "*";
  private static final String LABELS = "metadata/(labels|annotations)";

  private record Entry(String kind, String name, Optional<FieldPath> field) {
    static Entry of(String text) {
      var parts = Splitter.on('/').limit(3).splitToList(text);
      return new Entry(
          parts.getFirst(),
          parts.size() > 1 ? parts.get(1) : ANY,
          parts.stream().skip(2).findFirst().map(FieldPath::new));
    }

    boolean covers(ObjectId id) {
      return kind.equals(id.kind()) && (name.equals(ANY) || name.equals(id.name()));
    }
  }

  /** Returns a problem for each entry that is invalid whatever the chart. */
  public List<Problem> problems() {
    return problems(IgnoreDrift::fault);
  }

  private static Optional<String> fault(String text) {
    if (!text.matches("[A-Z]\\w*(/[^/]+)*")) {
      return Optional.of(
          "must be Kind, Kind/name or Kind/name/path, such as Deployment/web/spec/replicas");
    }
    var path = Entry.of(text).field().map(FieldPath::path).orElse("");
    if (path.matches("[^/]*[.\\[].*")) {
      return Optional.of("needs slashes between the keys of its path, as in spec/replicas");
    }
    return Optional.of("names a field that is never put back")
        .filter(
            _ ->
                path.matches("(apiVersion|kind|status|metadata)(/.*)?")
                    && !path.matches(LABELS + "(/[^/]+)?"))
        .map(it -> path.matches(LABELS + "/.*") ? "needs ~1 for the slash in its key" : it);
  }

  /**
   * Checks that the chart sets each field that an entry names. Replicas, labels and annotations are
   * exempt, because charts often omit them depending on their values.
   *
   * @throws Failure naming the entries that fail the check
   */
  void requireFieldsIn(ReleaseManifest manifest) {
    Problem.refuseAny(problems(it -> misfit(Entry.of(it), manifest)));
  }

  private static Optional<String> misfit(Entry entry, ReleaseManifest manifest) {
    var field = entry.field().orElse(null);
    if (field == null) {
      return Optional.empty();
    }
    var objects = manifest.without(it -> !entry.covers(it)).objects();
    if (objects.isEmpty()) {
      return Optional.of("the release has no " + entry.kind() + " named " + entry.name());
    }
    var fits =
        field.equals(FieldPath.REPLICAS)
            || field.path().matches(LABELS + ".*")
            || objects.stream().anyMatch(field::isSetIn);
    return Optional.of("the chart does not set " + field.path() + " in that " + entry.kind())
        .filter(_ -> !fits);
  }

  /**
   * Returns the entries that match no object. That is not an error, because a preset's entry may be
   * for a component that the values disable.
   */
  List<String> idleIn(ReleaseManifest manifest) {
    return entries.stream()
        .filter(it -> manifest.ids().stream().noneMatch(Entry.of(it)::covers))
        .toList();
  }

  boolean coversAllOf(ObjectId id) {
    return entries.stream().map(Entry::of).anyMatch(it -> it.covers(id) && it.field().isEmpty());
  }

  List<FieldPath> fieldsOf(ObjectId id) {
    return entries.stream()
        .map(Entry::of)
        .filter(it -> it.covers(id))
        .flatMap(it -> it.field().stream())
        .toList();
  }

  private List<Problem> problems(Function<String, Optional<String>> check) {
    return IntStream.range(0, entries.size())
        .boxed()
        .flatMap(
            i ->
                check
                    .apply(entries.get(i))
                    .map(it -> new Problem(Problem.item(FIELD, i), it))
                    .stream())
        .toList();
  }
}
