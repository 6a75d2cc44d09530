package dev.chandler.importers.kinds.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.chandler.aws.Tags;
import dev.chandler.importers.estate.Instance;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads a resource's attributes, whose names and types differ between versions of the provider.
 * Each method takes paths with slashes, and gives the first value that is known.
 */
record Attributes(Instance resource) {

  Optional<String> text(String... paths) {
    return Stream.of(paths)
        .map(it -> resource.attributes().at("/" + it).asText(""))
        .filter(it -> !it.isEmpty())
        .findFirst();
  }

  Optional<Integer> number(String... paths) {
    return text(paths).map(Ints::tryParse);
  }

  /** The provider keeps some flags as text, so that they can be unset. */
  Optional<Boolean> flag(String... paths) {
    return text(paths).filter(it -> it.matches("true|false")).map(Boolean::valueOf);
  }

  boolean isOn(String... paths) {
    return flag(paths).orElse(false);
  }

  /** Whether the flag is known to be off. */
  boolean isOff(String... paths) {
    return !flag(paths).orElse(true);
  }

  /** The tags, with the provider's default ones. */
  Map<String, String> tags() {
    var tags = new TreeMap<String, String>();
    Stream.of("tags", "tags_all")
        .map(resource::get)
        .forEach(it -> it.forEachEntry((key, value) -> tags.put(key, value.asText(""))));
    return tags;
  }

  /** Whether Chandler has had the resource, as it has had those that it exports. */
  boolean wasChandlers() {
    return tags().containsKey(Tags.OWNER);
  }

  boolean wasMadeByChandler() {
    return wasChandlers() && !tags().containsKey(Tags.ADOPTED);
  }

  /** The {@code parameter} blocks of a parameter group. */
  Stream<JsonNode> parameters() {
    return resource.get("parameter").valueStream();
  }

  /** Whether two resources are in the same account and region, as far as that is known. */
  boolean isBeside(Instance other) {
    return agree(resource.region(), other.region())
        && agree(resource.accountId(), other.accountId());
  }

  private static boolean agree(Optional<String> one, Optional<String> other) {
    return one.isEmpty() || other.isEmpty() || one.equals(other);
  }
}
