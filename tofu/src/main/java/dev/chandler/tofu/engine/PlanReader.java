package dev.chandler.tofu.engine;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Action;
import dev.chandler.core.Address;
import dev.chandler.core.Change;
import dev.chandler.core.Json;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns the output of {@code tofu show -json} into a change. No value is carried over. */
final class PlanReader {
  private static final int ID_LENGTH = 12;

  private PlanReader() {}

  static Change read(JsonNode plan, Stack stack, State state, Address address) {
    var actions = new ArrayList<Action>();
    var essence = new ArrayList<Object>(List.of(address.path(), state.revision()));
    for (var resource : plan.path("resource_changes")) {
      var name = resource.path("address").asText();
      var change = resource.path("change");
      var verb = verb(change, state.has(name));
      if (verb.isPresent()) {
        var holdsData = stack.resource(name).map(Resource::holdsData).orElse(false);
        var loses =
            holdsData
                && Set.of(Action.Verb.RECREATE, Action.Verb.REPLACE, Action.Verb.DELETE)
                    .contains(verb.get());
        actions.add(new Action(verb.get(), name, loses, fields(verb.get(), change)));
        essence.add(List.of(name, verb.get(), change.path("after").toString()));
      }
    }
    return new Change(Json.digest(essence).substring(0, ID_LENGTH), actions);
  }

  private static Optional<Action.Verb> verb(JsonNode change, boolean inState) {
    var actions = change.path("actions").valueStream().map(JsonNode::asText).collect(toSet());
    if (actions.contains("delete")) {
      return Optional.of(actions.contains("create") ? Action.Verb.REPLACE : Action.Verb.DELETE);
    }
    if (actions.contains("create")) {
      return Optional.of(inState ? Action.Verb.RECREATE : Action.Verb.CREATE);
    }
    if (change.has("importing")) {
      return Optional.of(Action.Verb.IMPORT);
    }
    return actions.contains("update") ? Optional.of(Action.Verb.UPDATE) : Optional.empty();
  }

  private static List<String> fields(Action.Verb verb, JsonNode change) {
    return switch (verb) {
      case REPLACE ->
          change
              .path("replace_paths")
              .valueStream()
              .map(path -> path.valueStream().map(JsonNode::asText).collect(joining(".")))
              .toList();
      case UPDATE, IMPORT ->
          change
              .path("after")
              .propertyStream()
              .filter(field -> !field.getValue().equals(change.path("before").path(field.getKey())))
              .map(Map.Entry::getKey)
              .sorted()
              .toList();
      case CREATE, RECREATE, DELETE -> List.of();
    };
  }
}
