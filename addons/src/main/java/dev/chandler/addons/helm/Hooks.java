package dev.chandler.addons.helm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.addons.kubernetes.DataLoss;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.core.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A chart's hooks: objects that Helm creates before or after a command, and that are not part of
 * the release.
 */
record Hooks(List<ObjectNode> objects) {
  static final Hooks NONE = new Hooks(List.of());

  private static final String EVENTS = "helm.sh/hook";

  static boolean isHook(JsonNode object) {
    return object.at("/metadata/annotations").has(EVENTS);
  }

  /**
   * Returns the hooks that run before or after an event: {@code install}, {@code upgrade}, {@code
   * rollback} or {@code delete}.
   */
  Hooks around(String event, HelmFlags flags) {
    var events = Set.of("pre-" + event, "post-" + event);
    return flags.skipsHooks()
        ? NONE
        : new Hooks(
            objects.stream().filter(it -> eventsOf(it).anyMatch(events::contains)).toList());
  }

  /** Returns the hooks that run after an event. */
  List<ObjectId> after(String event) {
    return objects.stream()
        .filter(it -> eventsOf(it).anyMatch(("post-" + event)::equals))
        .map(ObjectId::of)
        .toList();
  }

  /**
   * Returns the plan's actions for these hooks. Under every delete policy, including the default,
   * Helm ends up deleting an existing object with a hook's name. The exception is a CRD, which Helm
   * never deletes, but applies over the existing one.
   */
  List<Action> actions(Kube kube) {
    var losses = new DataLoss(kube);
    var actions = new ArrayList<Action>();
    for (var hook : objects) {
      var id = ObjectId.of(hook);
      var live = id.name().isEmpty() ? null : kube.get(id).orElse(null);
      var resource = id + " as a hook";
      if (live == null) {
        actions.add(new Action(Action.Verb.CREATE, resource, false, List.of()));
      } else if (id.isCrd()) {
        actions.add(new Action(Action.Verb.UPDATE, resource, false, List.of()));
        actions.addAll(losses.ofChanging(live, hook));
      } else {
        actions.add(new Action(Action.Verb.REPLACE, resource, losses.ofDeleting(live), List.of()));
      }
    }
    return actions;
  }

  private static Stream<String> eventsOf(JsonNode hook) {
    return Splitter.on(',')
        .trimResults()
        .splitToStream(
            hook.at("/metadata/annotations").path(EVENTS).asText().toLowerCase(Locale.ROOT));
  }
}
