package dev.chandler.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Sets;
import dev.chandler.api.Sharing.Extent;
import dev.chandler.api.Wildcards;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The access that two versions of a spec both grant. An entry that was only widened stays as it
 * was, one that was narrowed is narrowed, and a new one is left out.
 */
public final class CommonAccess {
  private static final String LEVEL = "level";
  private static final String PREFIX = "prefix";
  private static final String CONDITIONS = "conditions";

  private CommonAccess() {}

  /** A copy of the earlier spec, in which these lists grant only what the later spec does too. */
  public static ObjectNode of(ObjectNode earlier, JsonNode later, Set<String> lists) {
    var spec = earlier.deepCopy();
    for (var field : lists) {
      var before = earlier.path(field).valueStream().toList();
      var after = later.path(field).valueStream().toList();
      var common =
          Stream.concat(
                  before.stream().flatMap(it -> whatIsLeftOf(it, after)),
                  after.stream().filter(CommonAccess::denies))
              .distinct()
              .toList();
      if (!Set.copyOf(common).equals(Set.copyOf(before))) {
        spec.set(field, array(common.stream()));
      }
    }
    return spec;
  }

  /**
   * Like {@link #of}, but a list that loses anything also gets the later spec's new entries, since
   * one of them may replace what is lost. An entry that was only widened still stays as it was.
   */
  static ObjectNode withReplacements(ObjectNode earlier, JsonNode later, Set<String> lists) {
    var spec = of(earlier, later, lists);
    for (var field : lists) {
      var before = earlier.path(field).valueStream().toList();
      var after = later.path(field).valueStream().toList();
      if (before.stream().anyMatch(it -> whatIsLeftOf(it, after).noneMatch(it::equals))) {
        var entries = after.stream().flatMap(it -> unwidened(it, before));
        spec.set(
            field, array(Stream.concat(entries, before.stream().filter(CommonAccess::denies))));
      }
    }
    return spec;
  }

  /** The entry itself; or if it widens an earlier entry, as much of it as was granted before. */
  private static Stream<JsonNode> unwidened(JsonNode entry, List<JsonNode> earlier) {
    var parts = earlier.stream().flatMap(it -> shared(it, entry).stream()).toList();
    return denies(entry) || earlier.contains(entry) || parts.stream().noneMatch(earlier::contains)
        ? Stream.of(entry)
        : parts.stream();
  }

  /** Whether the later spec's list grants all that the earlier one's does, and so at most more. */
  public static boolean keepsAll(ObjectNode earlier, JsonNode later, String list) {
    return earlier.path(list).isArray() && of(earlier, later, Set.of(list)).equals(earlier);
  }

  /** A copy of the spec in which these lists grant nothing. */
  public static ObjectNode none(ObjectNode spec, Set<String> lists) {
    return of(spec, JsonNodeFactory.instance.objectNode(), lists);
  }

  /** Removing a Deny would grant something, so it stays. */
  private static Stream<JsonNode> whatIsLeftOf(JsonNode entry, List<JsonNode> later) {
    if (denies(entry) || later.contains(entry)) {
      return Stream.of(entry);
    }
    var parts = later.stream().flatMap(it -> shared(entry, it).stream()).toList();
    return parts.contains(entry) ? Stream.of(entry) : parts.stream();
  }

  private static boolean denies(JsonNode entry) {
    return entry.path("effect").asText().equals("Deny");
  }

  private static Optional<JsonNode> shared(JsonNode one, JsonNode other) {
    if (!one.isObject() || !other.isObject()) {
      return Optional.empty();
    }
    var extent = extent(one).within(extent(other)).orElse(null);
    if (extent == null) {
      return Optional.empty();
    }
    var both = JsonNodeFactory.instance.objectNode();
    for (var field : Sets.union(fields(one), fields(other))) {
      var value =
          switch (field) {
            case LEVEL -> Optional.of(TextNode.valueOf(extent.level().name()));
            case PREFIX -> Optional.of(TextNode.valueOf(extent.prefix()));
            // All conditions must hold, so those of both entries allow what both do.
            case CONDITIONS ->
                Optional.of(
                    array(Stream.of(one, other).flatMap(it -> it.path(field).valueStream())));
            default -> sharedValue(one.path(field), other.path(field));
          };
      if (value.isEmpty()) {
        return Optional.empty();
      }
      both.set(field, value.get());
    }
    return Optional.of(both);
  }

  private static Optional<JsonNode> sharedValue(JsonNode one, JsonNode other) {
    if (one.equals(other)) {
      return Optional.of(one);
    }
    var covered = array(Stream.concat(coveredBy(one, other), coveredBy(other, one)));
    return covered.isEmpty() ? Optional.empty() : Optional.of(covered);
  }

  private static Stream<JsonNode> coveredBy(JsonNode items, JsonNode patterns) {
    var texts = patterns.valueStream().map(JsonNode::asText).toList();
    return items.valueStream().filter(it -> Wildcards.anyCovers(texts, it.asText()));
  }

  private static Extent extent(JsonNode entry) {
    return Json.convert(
        Map.of(LEVEL, entry.path(LEVEL).asText("ReadWrite"), PREFIX, entry.path(PREFIX).asText("")),
        Extent.class);
  }

  private static Set<String> fields(JsonNode entry) {
    return entry.propertyStream().map(it -> it.getKey()).collect(Collectors.toSet());
  }

  private static ArrayNode array(Stream<JsonNode> items) {
    return JsonNodeFactory.instance.arrayNode().addAll(items.distinct().toList());
  }
}
