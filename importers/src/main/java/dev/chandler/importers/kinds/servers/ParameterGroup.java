package dev.chandler.importers.kinds.servers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.Tags;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The parameter group of a database or a cache. A spec with parameters gets a group of Chandler's
 * own, and a database must reboot to change groups. So any other group is used by its name.
 *
 * @param name empty if it is not known
 * @param group empty if the estate does not have it
 */
record ParameterGroup(Attributes server, String name, Optional<Attributes> group) {

  static ParameterGroup of(Attributes server, String type, Estate estate) {
    var name = server.resource().text("parameter_group_name");
    return new ParameterGroup(
        server,
        name,
        estate.where(type, "name", name).stream()
            .filter(server::isBeside)
            .findFirst()
            .map(Attributes::new));
  }

  boolean isDefault() {
    return name.startsWith("default.");
  }

  /** The name to write in the spec. AWS changes a default group along with the engine's version. */
  Optional<String> nameInSpec() {
    return Optional.of(name).filter(_ -> !isDefault() && own().isEmpty());
  }

  /** The group, if Chandler made it for this server, so that the object takes it over. */
  Optional<Instance> own() {
    return group
        .filter(it -> server.wasChandlers())
        .filter(it -> Objects.equals(it.tags().get(Tags.OWNER), server.tags().get(Tags.OWNER)))
        .map(Attributes::resource);
  }

  Map<String, String> values(Predicate<JsonNode> which) {
    var values = new TreeMap<String, String>();
    group.stream()
        .flatMap(Attributes::parameters)
        .filter(which)
        .forEach(it -> values.put(it.path("name").asText(), it.path("value").asText()));
    return values;
  }
}
