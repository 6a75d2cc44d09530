package dev.chandler.importers.module;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.terraform.State;
import dev.chandler.recipes.state.ModuleState;
import dev.chandler.recipes.state.StateEntry;
import dev.chandler.tofu.ModuleCall;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The resources of one instance of a module's call, with those of the modules that it calls.
 *
 * @param unsettled those among them that the old tool is about to replace
 */
record ModuleInstance(
    ModulePath path, List<Instance> resources, List<Instance> unsettled, StateEntries entries) {

  private static final String STATE_KEY = "state";

  /** Every instance of a call that a state has. */
  static List<ModuleInstance> of(ModulePath call, State state) {
    var entries = new StateEntries(state);
    var unsettled = byInstance(call, state.unsettled().stream().map(State.Unsettled::instance));
    return byInstance(call, state.instances().stream()).entrySet().stream()
        .map(
            it ->
                new ModuleInstance(
                    it.getKey(),
                    it.getValue(),
                    unsettled.getOrDefault(it.getKey(), List.of()),
                    entries))
        .toList();
  }

  private static Map<ModulePath, List<Instance>> byInstance(
      ModulePath call, Stream<Instance> resources) {
    return resources
        .filter(it -> call.instanceAround(ModulePath.parse(it.module())).isPresent())
        .collect(
            groupingBy(
                it -> call.instanceAround(ModulePath.parse(it.module())).orElseThrow(),
                LinkedHashMap::new,
                toList()));
  }

  /** A resource's address within the module. */
  String addressOf(Instance resource) {
    return resource.address().substring(path.toString().length() + 1);
  }

  Optional<Instance> at(String address) {
    return resources.stream().filter(it -> addressOf(it).equals(address)).findFirst();
  }

  /** The resource that best stands for the instance: one with tags, an ARN and a region. */
  Instance likelyMain() {
    return resources.stream()
        .min(
            Comparator.<Instance, Boolean>comparing(it -> !it.attributes().has("tags"))
                .thenComparing(it -> it.arn().isEmpty())
                .thenComparing(it -> it.region().isEmpty()))
        .orElseThrow();
  }

  /** Drafts a Resource that takes every resource, or leaves them all with the reason. */
  Optional<Draft> adopt(Drafts drafts, Instance main, String recipe, String name) {
    var hindrance =
        Stream.concat(unsettled.stream(), resources.stream().filter(drafts::stays)).findFirst();
    if (hindrance.isPresent()) {
      leave(drafts, "since " + hindrance.get().address() + " stays");
      return Optional.empty();
    }
    var draft = drafts.adopt("Resource", main, name);
    resources.forEach(draft::take);
    draft.set("recipe", recipe);
    if (main.region().isEmpty()) {
      draft.set(
          "region",
          resources.stream().flatMap(it -> it.region().stream()).findFirst().orElse(null));
    }
    return Optional.of(draft);
  }

  void leave(Drafts drafts, String why) {
    resources.forEach(it -> drafts.leave(it, path + " moves only whole, and stays " + why));
  }

  /**
   * Narrows the draft's tags to those that every tagged resource has, since the module is given
   * them for all. A resource that has none may be one that the module does not pass them to.
   */
  void keepCommonTags(Draft draft) {
    var common = new TreeMap<String, JsonNode>();
    draft.spec().path("tags").forEachEntry(common::put);
    for (var resource : resources) {
      var tags =
          resource.get("tags_all").isEmpty() ? resource.get("tags") : resource.get("tags_all");
      if (!tags.isEmpty()) {
        common.entrySet().removeIf(it -> !it.getValue().equals(tags.get(it.getKey())));
      }
    }
    draft.spec().remove("tags");
    if (!common.isEmpty()) {
      draft.set("tags", Maps.transformValues(common, JsonNode::asText));
    }
  }

  /** Puts the state in the draft's Secret, or drops the draft if it does not fit. */
  void keepState(Draft draft, Drafts drafts) {
    var packed = new ModuleState(resources.stream().map(this::entryOf).toList()).pack();
    if (packed.length() > ModuleState.MAX_PACKED_KIB << 10) {
      drafts.drop(
          draft,
          "the state of %s is %d KiB once it is compressed, and a Resource can take %d. Give the modules that it calls a Recipe each"
              .formatted(path, packed.length() >> 10, ModuleState.MAX_PACKED_KIB));
    } else {
      draft.set(
          "stateSecret",
          new TreeMap<>(Map.of("name", draft.keepSecret(STATE_KEY, packed), "key", STATE_KEY)));
    }
  }

  private StateEntry entryOf(Instance resource) {
    return new StateEntry(
        "module." + ModuleCall.NAME + resource.module().substring(path.toString().length()),
        resource.type(),
        resource.name(),
        StateEntry.sourceOf(resource.provider()),
        entries.of(resource));
  }
}
