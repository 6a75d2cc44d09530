package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.Stream;

/**
 * One resource of a plan or a state, with its attributes, which may hold secrets.
 *
 * @param before the attributes in the cloud; not a JSON object if the resource is to be created
 * @param after the planned attributes, without those that are not known yet; not a JSON object if
 *     the resource is to be deleted
 */
public record ResourceChange(String address, String type, JsonNode before, JsonNode after) {
  public boolean creates() {
    return !before.isObject() && after.isObject();
  }

  /** Whether the resource is created or updated. */
  public boolean isWritten() {
    return after.isObject() && !after.equals(before);
  }

  /** The values at a dotted path among some attributes, in every block that it leads through. */
  public static List<JsonNode> at(JsonNode attributes, String path) {
    var nodes = List.of(attributes);
    for (var name : Splitter.on('.').split(path)) {
      nodes =
          nodes.stream()
              .flatMap(it -> it.isArray() ? it.valueStream() : Stream.of(it))
              .map(it -> it.path(name))
              .toList();
    }
    return nodes.stream().filter(it -> !it.isMissingNode()).toList();
  }

  @Override
  public String toString() {
    return address;
  }
}
