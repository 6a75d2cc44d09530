package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.PolicySpec;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Sharing;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.core.Review;
import dev.chandler.core.kind.Kind;
import dev.chandler.core.kind.ReviewsSpec;
import dev.chandler.manifests.SpecLayers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An edit of a spec that takes effect with no change in the cloud, as an action of a plan.
 *
 * @param before null if the object is new
 */
record SpecChange(Kind<?> kind, @Nullable Object before, Object after) {
  private static final String RESOURCE = "spec";

  /** The edit of an object's own spec, without its Preset, which is the one that others read. */
  static <S> SpecChange to(SpecLayers<S> proposed, @Nullable ChandlerObject<?> live) {
    return new SpecChange(
        proposed.kind().logic(),
        live == null ? null : live.getSpec(),
        SpecLayers.withoutPreset(proposed.kind(), proposed.written()).spec());
  }

  /** The edit of a whole spec, for an object that creates nothing itself. */
  Action whole() {
    return action(changedFields());
  }

  /** The change in which namespaces may use the object, if there is one. */
  Stream<Action> ofSharing() {
    return sharingImpacts().isEmpty() ? Stream.empty() : Stream.of(action(List.of(sharingField())));
  }

  private Action action(List<String> fields) {
    var verb = before == null ? Action.Verb.CREATE : Action.Verb.UPDATE;
    var was = tree(before);
    var will = tree(after);
    var differences =
        fields.stream()
            .flatMap(it -> differences(Problem.child("", it), was.path(it), will.path(it)));
    var details =
        fields.stream()
            .map(it -> new Review.Detail(it, impacts(it, was.path(it), will.path(it)), List.of()));
    return new Action(
        verb, RESOURCE, false, differences.toList(), new Review(Set.of(), details.toList()));
  }

  private List<String> changedFields() {
    var was = tree(before);
    var will = tree(after);
    return keys(was, will).filter(it -> !was.path(it).equals(will.path(it))).toList();
  }

  private Set<Impact> impacts(String field, JsonNode was, JsonNode will) {
    if (after instanceof SharedSpec && field.equals(sharingField())) {
      return sharingImpacts();
    }
    return kind instanceof ReviewsSpec<?> logic ? logic.impactsOf(field, was, will) : Set.of();
  }

  private String sharingField() {
    return after instanceof CloudSpec ? "sharedWith" : "namespaces";
  }

  private Set<Impact> sharingImpacts() {
    return Impact.onAccess(!sharesAllOf(before, after), !sharesAllOf(after, before));
  }

  /** Whether one spec shares with every namespace that the other does, and at least as much. */
  private static boolean sharesAllOf(@Nullable Object one, @Nullable Object other) {
    var own = sharing(one);
    var others = sharing(other);
    return NamespaceSelector.covers(selector(one), selector(other))
        && (own == null || others == null || own.extent().covers(others.extent()));
  }

  private static @Nullable NamespaceSelector selector(@Nullable Object spec) {
    return spec instanceof SharedSpec shared ? shared.sharedNamespaces() : null;
  }

  private static @Nullable Sharing sharing(@Nullable Object spec) {
    return spec instanceof PolicySpec policy ? policy.sharedWith() : null;
  }

  private static JsonNode tree(@Nullable Object spec) {
    return spec == null ? MissingNode.getInstance() : Json.convert(spec, JsonNode.class);
  }

  private static Stream<Action.Difference> differences(
      String path, JsonNode before, JsonNode after) {
    if (before.equals(after)) {
      return Stream.empty();
    }
    // An empty selector selects every namespace, so it must show although it has no fields.
    if ((!before.isObject() && !after.isObject()) || keys(before, after).findAny().isEmpty()) {
      return Stream.of(new Action.Difference(path, before.toString(), after.toString(), false));
    }
    return keys(before, after)
        .flatMap(it -> differences(Problem.child(path, it), before.path(it), after.path(it)));
  }

  private static Stream<String> keys(JsonNode one, JsonNode other) {
    return Stream.concat(one.propertyStream(), other.propertyStream())
        .map(Map.Entry::getKey)
        .distinct()
        .sorted();
  }
}
