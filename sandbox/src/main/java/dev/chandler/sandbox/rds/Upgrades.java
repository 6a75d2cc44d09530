package dev.chandler.sandbox.rds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.rds.engine.Engine;
import dev.chandler.sandbox.rds.engine.Version;
import dev.chandler.sandbox.wire.Refused;
import java.util.List;

/** Which version an instance may move to, and with which parameter group. */
record Upgrades(InstanceRegistry fleet, ParameterGroups parameterGroups) {
  /**
   * Applies a request's engine version and parameter group, or throws if they are invalid.
   *
   * @param wanted the instance as it will be after all changes; this method modifies it
   */
  void apply(JsonNode input, Instance now, Instance wanted) {
    if (input.has("EngineVersion")) {
      wanted.attributes().put("EngineVersion", target(input, now).toString());
    }
    var version = wanted.version();
    var group = input.path(Instance.PARAMETER_GROUP).asText(groupAfter(now, version));
    wanted
        .attributes()
        .put(Instance.PARAMETER_GROUP, parameterGroups.fitting(now.scope(), group, version));
  }

  /**
   * Returns the parameter group to use after an upgrade. A default group is replaced by the new
   * family's default. A custom group is kept, so the client must name a replacement.
   */
  private static String groupAfter(Instance now, Version version) {
    var group = now.text(Instance.PARAMETER_GROUP);
    return group.startsWith(ParameterGroups.DEFAULT)
        ? ParameterGroups.DEFAULT + version.family()
        : group;
  }

  private Version target(JsonNode input, Instance instance) {
    var from = instance.version();
    var asked = input.path("EngineVersion").asText();
    var to = Version.find(from.engine(), asked).orElseThrow(() -> cannot(from, asked));
    if (to.equals(from) || (asked.equals(from.major()) && to.isBefore(from))) {
      return from;
    }
    if (to.isBefore(from)) {
      throw cannot(from, asked);
    }
    var isMajor = !to.major().equals(from.major());
    if (isMajor && !input.path("AllowMajorVersionUpgrade").asBoolean()) {
      throw Refusals.combination(
          "The AllowMajorVersionUpgrade flag must be present when upgrading to a new major version.");
    }
    var movesTogether = isMajor && from.engine() == Engine.POSTGRES;
    if (movesTogether && instance.source().isPresent()) {
      throw Refusals.combination(
          "A PostgreSQL read replica takes a new major version only with its source.");
    }
    if (!movesTogether
        && fleet.replicasOf(instance).stream().anyMatch(it -> it.version().isBefore(to))) {
      throw new Refused(
          400,
          "DBUpgradeDependencyFailure",
          "One or more of the DB Instance's read replicas need to be upgraded first.");
    }
    return to;
  }

  /**
   * Upgrades the replicas in the same region, which follow their source to a new major version.
   * Returns them for the caller to store.
   */
  List<Instance> followers(Instance source) {
    var version = source.version();
    var behind =
        fleet.replicasOf(source).stream()
            .filter(it -> it.scope().equals(source.scope()) && it.version().isBefore(version))
            .toList();
    for (var replica : behind) {
      replica
          .attributes()
          .put("EngineVersion", version.toString())
          .put(Instance.PARAMETER_GROUP, source.text(Instance.PARAMETER_GROUP));
      replica.pending().remove("EngineVersion");
      parameterGroups.boot(replica);
    }
    return behind;
  }

  private static Refused cannot(Version from, String to) {
    return Refusals.combination(
        "Cannot upgrade %s from %s to %s".formatted(from.engine().id(), from, to));
  }
}
