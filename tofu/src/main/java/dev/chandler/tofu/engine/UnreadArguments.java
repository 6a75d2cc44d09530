package dev.chandler.tofu.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Action;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Keeps an import from updating a resource only for {@linkplain Resource#unreadByImport arguments
 * that it cannot read}. The plan ignores them, and the stored state gets the stack's values, so the
 * next plan has no change either. If the resource must change anyway, they are planned as usual,
 * since they may say how to change it.
 */
final class UnreadArguments {
  private final Map<String, Map<String, Object>> byAddress = new HashMap<>();

  /**
   * The stack, with those arguments ignored that are all which a plan would change, tags aside.
   *
   * @param tags the attributes that hold tags
   */
  Stack ignoredIn(Stack stack, ShownPlan plan, Set<String> tags) {
    for (var action : plan.change().actions()) {
      var unread =
          stack.resource(action.resource()).map(it -> it.lifecycle().unread()).orElse(Set.of());
      var changed = action.differences().stream().map(UnreadArguments::attribute).toList();
      if ((action.verb() == Action.Verb.ADOPT || action.verb() == Action.Verb.IMPORT)
          && changed.stream().anyMatch(unread::contains)
          && changed.stream().allMatch(it -> unread.contains(it) || tags.contains(it))) {
        plan.resources().stream()
            .filter(it -> it.address().equals(action.resource()))
            .forEach(it -> byAddress.put(it.address(), values(it.after(), unread)));
      }
    }
    return stack.map(it -> it.ignoring(byAddress.getOrDefault(it.address(), Map.of()).keySet()));
  }

  private static String attribute(Action.Difference difference) {
    return difference.field().replaceFirst("(?s)[.\\[].*", "");
  }

  private static Map<String, Object> values(JsonNode attributes, Set<String> names) {
    var values = new TreeMap<String, Object>();
    names.stream().filter(attributes::hasNonNull).forEach(it -> values.put(it, attributes.get(it)));
    return values;
  }

  /** The state, with the values that the plan has ignored. */
  TofuState writtenTo(TofuState state) {
    var result = state;
    for (var each : byAddress.entrySet()) {
      result = result.with(each.getKey(), each.getValue());
    }
    return result;
  }
}
