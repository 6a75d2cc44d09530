package dev.chandler.sandbox.elasticache;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A cache parameter group.
 *
 * @param changed the values that override the family's defaults
 */
record ParameterGroup(String name, String family, String description, Map<String, String> changed) {
  /** AWS's default groups, which every account has. */
  static final List<ParameterGroup> DEFAULTS =
      Engine.FAMILIES.stream()
          .flatMap(family -> Stream.of(defaultFor(family, false), defaultFor(family, true)))
          .toList();

  static ParameterGroup defaultFor(String family, boolean clusterMode) {
    return new ParameterGroup(
        "default." + family + (clusterMode ? ".cluster.on" : ""),
        family,
        "Default parameter group for " + family + (clusterMode ? " with cluster mode on" : ""),
        clusterMode ? Map.of("cluster-enabled", "yes") : Map.of());
  }

  boolean isDefault() {
    return name.startsWith("default.");
  }

  boolean isClusterMode() {
    return "yes".equals(changed.get("cluster-enabled"));
  }

  Map<String, String> values() {
    var values = new TreeMap<>(changed);
    Parameter.of(family).forEach(it -> values.putIfAbsent(it.name(), it.defaultValue()));
    return values;
  }

  ParameterGroup with(Map<String, String> next) {
    return new ParameterGroup(name, family, description, next);
  }

  void checkFits(Engine engine) {
    if (!family.equals(engine.family())) {
      throw Refusals.contradictory(
          "Expected a parameter group of family %s but found one of family %s"
              .formatted(engine.family(), family));
    }
  }

  /**
   * Throws if this group cannot replace {@code other} on running nodes, because a parameter that is
   * fixed at creation differs.
   */
  void checkCanReplace(ParameterGroup other) {
    for (var parameter : Parameter.SET_AT_CREATION) {
      if (!Objects.equals(values().get(parameter), other.values().get(parameter))) {
        throw Refusals.invalid("The parameter " + parameter + " cannot be modified.");
      }
    }
  }
}
