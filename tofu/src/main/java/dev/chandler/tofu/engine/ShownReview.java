package dev.chandler.tofu.engine;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.core.Action;
import dev.chandler.core.Review;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.ModuleCall;
import dev.chandler.tofu.PlannedResource;
import dev.chandler.tofu.ResourceChange;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Has the cloud's rules review the changes in the output of {@code tofu show -json}, and keeps
 * sensitive values out of what they write.
 *
 * @param configuration that part of the output
 */
record ShownReview(JsonNode configuration, List<ResourceChange> plan, CloudRules rules) {
  /**
   * The action, with its review.
   *
   * @param shown the resource's entry in {@code resource_changes}
   */
  Action reviewed(Action action, JsonNode shown) {
    if (action.verb() == Action.Verb.FORGET) {
      return action;
    }
    var change = shown.path("change");
    var review =
        rules.review(
            new PlannedResource(ShownPlan.resource(shown), action, unknown(action, change), plan));
    var details =
        review.details().stream()
            .map(
                it ->
                    AttributeDiff.hasSecretIn(change, it.field())
                        ? new Review.Detail(it.field(), it.impacts(), List.of())
                        : it);
    var longDocuments =
        action.differences().stream()
            .filter(it -> review.details().stream().noneMatch(detail -> detail.covers(it)))
            .flatMap(it -> AttributeDiff.ofCutDocument(change, it).stream());
    return action.with(
        new Review(review.impacts(), Stream.concat(details, longDocuments).toList()));
  }

  /** All that the cloud fills in for a new resource is unknown too, but is no argument. */
  private Set<String> unknown(Action action, JsonNode change) {
    var isNew = !change.path("before").isObject() || action.verb() == Action.Verb.REPLACE;
    var arguments = arguments(action.resource());
    return AttributeDiff.unknown(change).stream()
        .map(Review::withoutIndexes)
        .filter(it -> !isNew || arguments.has(it.replaceFirst("(?s)\\..*", "")))
        .collect(toSet());
  }

  private JsonNode arguments(String address) {
    var parts = Splitter.on('.').splitToList(ModuleCall.withoutIndexes(address));
    var module = configuration.path("root_module");
    for (int i = 1; i < parts.size() - 2; i += 2) {
      module = module.path("module_calls").path(parts.get(i)).path("module");
    }
    var local = String.join(".", parts.subList(parts.size() - 2, parts.size()));
    return module
        .path("resources")
        .valueStream()
        .filter(it -> it.path("address").asText().equals(local))
        .findFirst()
        .orElse(module)
        .path("expressions");
  }

  @Override
  public String toString() {
    return "ShownReview of " + plan;
  }
}
