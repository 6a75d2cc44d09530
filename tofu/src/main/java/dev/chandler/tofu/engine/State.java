package dev.chandler.tofu.engine;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** An OpenTofu state file (format 4), read only as far as the engine needs. */
record State(String json, JsonNode tree) {
  static final State EMPTY = State.of("{}");

  static State of(String json) {
    return new State(json, Json.read(json));
  }

  boolean exists() {
    return tree.has("serial");
  }

  /** Differs after every write. */
  String revision() {
    return lineage() + "/" + serial();
  }

  boolean isLaterThan(State other) {
    return exists()
        && (!other.exists() || (lineage().equals(other.lineage()) && serial() > other.serial()));
  }

  boolean has(String address) {
    return resources().anyMatch(resource -> address(resource).equals(address));
  }

  /** As they were when the state was last saved. */
  JsonNode attributes(String address) {
    return resources()
        .filter(it -> address(it).equals(address))
        .findFirst()
        .map(it -> it.at("/instances/0/attributes"))
        .orElse(MissingNode.getInstance());
  }

  Set<String> types() {
    return resources().map(resource -> resource.path("type").asText()).collect(toSet());
  }

  List<String> tainted() {
    return resources()
        .filter(resource -> resource.at("/instances/0/status").asText().equals("tainted"))
        .map(State::address)
        .toList();
  }

  Outputs outputs() {
    var values = JsonNodeFactory.instance.objectNode();
    tree.path("outputs").forEachEntry((name, output) -> values.set(name, output.get("value")));
    return Json.convert(values, Outputs.class);
  }

  private String lineage() {
    return tree.path("lineage").asText();
  }

  private long serial() {
    return tree.path("serial").asLong();
  }

  private Stream<JsonNode> resources() {
    return tree.path("resources")
        .valueStream()
        .filter(resource -> !resource.path("instances").isEmpty());
  }

  private static String address(JsonNode resource) {
    return resource.path("type").asText() + "." + resource.path("name").asText();
  }

  @Override
  public String toString() {
    return "State " + revision();
  }
}
