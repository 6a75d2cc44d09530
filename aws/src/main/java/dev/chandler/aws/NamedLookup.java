package dev.chandler.aws;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.chandler.core.Failure;
import dev.chandler.tofu.Lookup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds a regional resource by its name, and reads its owner from its tags.
 *
 * @param attribute the attribute that holds the name in state
 */
public record NamedLookup(Placement place, String name, String attribute, Finder finder)
    implements Lookup {
  /** Looks for the resource in AWS. */
  @FunctionalInterface
  public interface Finder {
    Optional<Seen> find(Aws aws);
  }

  /** A resource that exists. */
  public record Seen(String importId, Map<String, String> tags) {
    public static <T> Optional<Seen> of(
        String importId, List<T> tags, Function<T, String> key, Function<T, String> value) {
      return Optional.of(
          new Seen(
              importId,
              tags.stream().collect(toMap(key, it -> Strings.nullToEmpty(value.apply(it))))));
    }
  }

  /** A lookup for a resource that has no name, and of which the object has only one. */
  public static NamedLookup nameless(Placement place, Finder finder) {
    return new NamedLookup(place, "", "", finder);
  }

  @Override
  public String id() {
    return (name.isEmpty() ? place.name() : name) + "@" + place.region();
  }

  @Override
  public String idIn(JsonNode attributes) {
    return name.isEmpty()
        ? id()
        : attributes.path(attribute).asText() + "@" + attributes.path("region").asText();
  }

  @Override
  public Found seenIn(JsonNode attributes) {
    return Tags.ownerIn(attributes);
  }

  /** Only a database has an id that distinguishes it from a later resource with the same name. */
  @Override
  public String incarnationIn(JsonNode attributes) {
    return attributes.path("resource_id").asText();
  }

  @Override
  public Found find() {
    return look()
        .map(it -> Found.taggedWith(Optional.ofNullable(it.tags().get(Tags.OWNER))))
        .orElse(new Absent());
  }

  @Override
  public String importId() {
    return look().orElseThrow(() -> Failure.temporary(id() + " has just gone")).importId()
        + "@"
        + place.region();
  }

  /** Whether the resource exists and has this object's owner tag. */
  public boolean isOurs() {
    return look().filter(it -> place.owns(it.tags())).isPresent();
  }

  /** Whether the resource exists, and is this object's or may be adopted by it. */
  public boolean isClaimed() {
    return look().filter(it -> place.claims(it.tags())).isPresent();
  }

  private Optional<Seen> look() {
    return AwsErrors.unlessAbsent("looking for " + id(), () -> finder.find(place.aws()));
  }
}
