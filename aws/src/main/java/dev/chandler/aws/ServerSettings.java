package dev.chandler.aws;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The settings of Kafka, Valkey and PostgreSQL that decide how much data the server retains. */
public final class ServerSettings {
  private static final double WEEK_IN_MINUTES = 7 * 24 * 60;
  private static final double LOG_MINUTES = 3 * 24 * 60;

  private ServerSettings() {}

  /**
   * Parses a Kafka configuration into properties. Malformed text becomes a single value under an
   * empty key.
   */
  public static Map<String, String> properties(String text) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException malformed) {
      return Map.of("", text);
    }
    return Map.copyOf(Maps.transformValues(Maps.fromProperties(properties), String::strip));
  }

  /** Whether the later configuration retains less data. An omitted property has Kafka's default. */
  static boolean kafkaKeepsLess(String before, String after) {
    var was = properties(before);
    var will = properties(after);
    return retention(will) < retention(was)
        || limit(will, "log.retention.bytes", -1) < limit(was, "log.retention.bytes", -1)
        || limit(will, "offsets.retention.minutes", WEEK_IN_MINUTES)
            < limit(was, "offsets.retention.minutes", WEEK_IN_MINUTES)
        || !cleanup(was).containsAll(cleanup(will));
  }

  /**
   * The log retention in milliseconds. Of the properties that are set, the one with the finest unit
   * wins.
   */
  private static double retention(Map<String, String> properties) {
    if (properties.containsKey("log.retention.ms")) {
      return limit(properties, "log.retention.ms", -1);
    }
    return properties.containsKey("log.retention.minutes")
        ? limit(properties, "log.retention.minutes", -1) * 60_000
        : limit(properties, "log.retention.hours", WEEK_IN_MINUTES / 60d) * 3_600_000;
  }

  private static List<String> cleanup(Map<String, String> properties) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(properties.getOrDefault("log.cleanup.policy", "delete"));
  }

  /** Reads a limit. A negative value means unlimited. */
  private static double limit(Map<String, String> settings, String name, double usual) {
    double value = requireNonNullElse(Doubles.tryParse(settings.getOrDefault(name, "")), usual);
    return value < 0 ? Double.POSITIVE_INFINITY : value;
  }

  /** Whether the later {@code parameter} blocks of a parameter group retain less data. */
  static boolean parametersKeepLess(JsonNode before, JsonNode after) {
    var was = parameters(before);
    var will = parameters(after);
    return evicts(will) > evicts(was)
        || limit(will, "rds.log_retention_period", LOG_MINUTES)
            < limit(was, "rds.log_retention_period", LOG_MINUTES);
  }

  /** Ranks which keys a full cache evicts: 0 for none, 1 for those with an expiry, 2 for any. */
  private static int evicts(Map<String, String> parameters) {
    var policy = parameters.getOrDefault("maxmemory-policy", "volatile-lru");
    return policy.equals("noeviction") ? 0 : policy.startsWith("volatile") ? 1 : 2;
  }

  private static Map<String, String> parameters(JsonNode blocks) {
    return blocks
        .valueStream()
        .collect(
            toMap(
                it -> it.path("name").asText(),
                it -> it.path("value").asText(),
                (first, _) -> first));
  }
}
