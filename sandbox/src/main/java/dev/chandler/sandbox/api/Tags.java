package dev.chandler.sandbox.api;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.wire.Refused;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The tags of one service's resources, keyed by the resource's ARN. */
public final class Tags {
  private static final int MOST = 50;
  private static final Pattern KEY =
      Pattern.compile("(?!(?i)aws:)[\\p{L}\\p{Z}\\p{N}_.:/=+@-]{1,128}");
  private static final Pattern VALUE = Pattern.compile("[\\p{L}\\p{Z}\\p{N}_.:/=+@-]{0,256}");

  private record Tagged(NavigableMap<String, String> tags) {}

  private final Store<Tagged> store;
  private final Function<String, Refused> invalid;

  /**
   * Loads the tags that an earlier run of the gateway saved.
   *
   * @param invalid turns a message into the service's error for an invalid tag
   */
  public Tags(Path folder, Function<String, Refused> invalid) {
    this.store = new Store<>(folder, Tagged.class);
    this.invalid = invalid;
  }

  public NavigableMap<String, String> of(Scope scope, String arn) {
    return store.find(scope, arn).map(Tagged::tags).orElseGet(TreeMap::new);
  }

  /** Returns the tags of every resource in the account and region, keyed by ARN. */
  public Map<String, Map<String, String>> in(String account, String region) {
    return store.everywhere().stream()
        .filter(it -> it.scope().account().equals(account) && it.scope().region().equals(region))
        .collect(toMap(Store.Entry::name, it -> it.value().tags()));
  }

  /** Returns a resource's tags as a list of Key and Value pairs, as query-protocol services do. */
  public List<Map<String, String>> listOf(Scope scope, String arn) {
    return of(scope, arn).entrySet().stream()
        .map(tag -> Map.of("Key", tag.getKey(), "Value", tag.getValue()))
        .toList();
  }

  /**
   * Adds all the given tags, or throws and adds none.
   *
   * @param added a map, a list of {@code Key} and {@code Value}, or a missing node
   */
  public synchronized void add(Scope scope, String arn, JsonNode added) {
    var tags = of(scope, arn);
    if (added.isArray()) {
      added.forEach(tag -> tags.put(tag.path("Key").asText(), tag.path("Value").asText()));
    } else {
      added.forEachEntry((key, value) -> tags.put(key, value.asText()));
    }
    if (tags.size() > MOST) {
      throw invalid.apply("A resource can have at most " + MOST + " tags");
    }
    tags.forEach(
        (key, value) -> {
          if (!KEY.matcher(key).matches() || !VALUE.matcher(value).matches()) {
            throw invalid.apply("The tag '" + key + "' has an invalid key or value");
          }
        });
    store.put(scope, arn, new Tagged(tags));
  }

  public synchronized void remove(Scope scope, String arn, List<String> keys) {
    var tags = of(scope, arn);
    keys.forEach(tags::remove);
    store.put(scope, arn, new Tagged(tags));
  }

  /** Drops a deleted resource's tags, so that a new resource with the same name has none. */
  public synchronized void forget(Scope scope, String arn) {
    store.remove(scope, arn);
  }
}
