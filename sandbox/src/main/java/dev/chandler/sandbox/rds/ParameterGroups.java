package dev.chandler.sandbox.rds;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.rds.engine.ParameterCatalog;
import dev.chandler.sandbox.rds.engine.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The calls about DB parameter groups, and what a group means for its instances. */
record ParameterGroups(
    Table<ParameterGroups.Group> table, InstanceRegistry fleet, ParameterCatalog catalog) {
  static final String DEFAULT = "default.";
  private static final String IMMEDIATE = "immediate";
  private static final String PENDING_REBOOT = "pending-reboot";
  private static final int MOST_AT_ONCE = 20;

  record Setting(String value, String applyMethod) {}

  record Group(
      String name, String family, String description, SortedMap<String, Setting> settings) {
    Version version() {
      return Version.ofFamily(family).orElseThrow();
    }

    Map<String, String> values() {
      var values = new TreeMap<>(version().defaultParameters());
      settings.forEach((parameter, setting) -> values.put(parameter, setting.value()));
      return values;
    }
  }

  /** Returns the named group, or throws. Every family's default group always exists. */
  Group require(Scope scope, String name) {
    return Version.DEFAULTS.stream()
        .map(Version::family)
        .filter(family -> name.equals(DEFAULT + family))
        .map(
            family ->
                new Group(name, family, "Default parameter group for " + family, new TreeMap<>()))
        .findFirst()
        .orElseGet(() -> table.require(scope, name));
  }

  /** Returns the group's name, after checking that the group's family matches the version. */
  String fitting(Scope scope, String name, Version version) {
    var group = require(scope, name);
    if (!group.family().equals(version.family())) {
      throw Refusals.combination(
          "The parameter group %s with DBParameterGroupFamily %s can't be used for this instance. Use a parameter group with DBParameterGroupFamily %s."
              .formatted(group.name(), group.family(), version.family()));
    }
    return group.name();
  }

  /** Puts all the values of the instance's parameter group into effect, as a reboot does. */
  void boot(Instance instance) {
    instance.parameters().clear();
    instance.parameters().putAll(valuesFor(instance));
    instance.attributes().remove(Instance.NEW_GROUP);
  }

  String applyStatus(Instance instance) {
    return !instance.has(Instance.NEW_GROUP) && instance.parameters().equals(valuesFor(instance))
        ? "in-sync"
        : PENDING_REBOOT;
  }

  private Map<String, String> valuesFor(Instance instance) {
    return require(instance.scope(), instance.text(Instance.PARAMETER_GROUP)).values();
  }

  Object create(Scope scope, JsonNode input) {
    var name = Refusals.identifier(input, Instance.PARAMETER_GROUP, 255);
    var family = input.path("DBParameterGroupFamily").asText().toLowerCase(Locale.ROOT);
    if (Version.ofFamily(family).isEmpty()) {
      throw Refusals.invalid(
          "ParameterGroupFamily " + family + " is not a valid parameter group family");
    }
    table.requireFree(scope, name);
    var group = new Group(name, family, input.path("Description").asText(), new TreeMap<>());
    table.add(scope, name, group, input.path("Tags"));
    return Map.of("DBParameterGroup", view(scope, group));
  }

  Object describe(Scope scope, JsonNode input) {
    var groups =
        input.has(Instance.PARAMETER_GROUP) ? List.of(named(scope, input)) : table.list(scope);
    return Page.byMarker(
        input, "DBParameterGroups", groups.stream().map(it -> view(scope, it)).toList());
  }

  Object describeParameters(Scope scope, JsonNode input) throws IOException {
    var group = named(scope, input);
    var listed = new ArrayList<Object>();
    for (var value : group.values().entrySet()) {
      var setting = group.settings().get(value.getKey());
      var source = setting == null ? "system" : "user";
      if (input.path("Source").asText(source).equals(source)) {
        listed.add(
            Map.of(
                "ParameterName",
                value.getKey(),
                "ParameterValue",
                value.getValue(),
                "Source",
                source,
                "IsModifiable",
                true,
                "ApplyType",
                parameter(group, value.getKey()).isStatic() ? "static" : "dynamic",
                "ApplyMethod",
                setting == null ? PENDING_REBOOT : setting.applyMethod()));
      }
    }
    return Page.byMarker(input, "Parameters", listed);
  }

  /**
   * Modifies a group. As on AWS, setting a parameter to its current value changes neither its
   * source nor its apply method.
   */
  Object modify(Scope scope, JsonNode input) throws IOException {
    var group = custom(scope, input);
    var atOnce = checked(group, input);
    for (var change : input.path("Parameters")) {
      var name = nameOf(change);
      var value = change.path("ParameterValue").asText();
      if (!value.matches("\\P{Cntrl}+") || !parameter(group, name).accepts().test(value)) {
        throw Refusals.invalid("Invalid parameter value: " + value + " for: " + name);
      }
      if (!value.equals(group.values().get(name))) {
        group.settings().put(name, new Setting(value, change.path("ApplyMethod").asText()));
      }
    }
    return store(scope, group, atOnce);
  }

  Object reset(Scope scope, JsonNode input) throws IOException {
    var group = custom(scope, input);
    var atOnce = checked(group, input);
    if (input.path("ResetAllParameters").asBoolean(!input.has("Parameters"))) {
      for (var name : group.settings().keySet()) {
        if (!parameter(group, name).isStatic()) {
          atOnce.add(name);
        }
      }
      group.settings().clear();
    }
    input.path("Parameters").forEach(it -> group.settings().remove(nameOf(it)));
    return store(scope, group, atOnce);
  }

  Object delete(Scope scope, JsonNode input) {
    var group = custom(scope, input);
    if (!members(scope, group).isEmpty()) {
      throw table.invalidState(
          "One or more database instances are still members of this parameter group "
              + group.name()
              + ", so the group cannot be deleted");
    }
    table.remove(scope, group.name());
    return Map.of();
  }

  /** Validates the requested changes, and returns the names of the parameters to apply at once. */
  private Set<String> checked(Group group, JsonNode input) throws IOException {
    if (input.path("Parameters").size() > MOST_AT_ONCE) {
      throw Refusals.invalid(
          "At most " + MOST_AT_ONCE + " parameters can be changed in a single request.");
    }
    var atOnce = new HashSet<String>();
    for (var change : input.path("Parameters")) {
      var name = nameOf(change);
      var parameter = parameter(group, name);
      if (!parameter.isModifiable()) {
        throw Refusals.invalid("The parameter " + name + " cannot be modified.");
      }
      if (!change.has("ApplyMethod")) {
        throw Refusals.invalid("The parameter " + name + " needs an ApplyMethod.");
      }
      if (change.path("ApplyMethod").asText().equals(IMMEDIATE)) {
        if (parameter.isStatic()) {
          throw Refusals.combination("cannot use immediate apply method for static parameter");
        }
        atOnce.add(name);
      }
    }
    return atOnce;
  }

  private Object store(Scope scope, Group group, Set<String> atOnce) throws IOException {
    table.put(scope, group.name(), group);
    for (var instance : members(scope, group)) {
      var before = Map.copyOf(instance.parameters());
      instance.parameters().keySet().removeAll(atOnce);
      instance.parameters().putAll(Maps.filterKeys(group.values(), atOnce::contains));
      if (!before.equals(instance.parameters()) && !instance.status().equals(Instance.DELETING)) {
        fleet.put(instance);
        fleet.refresh(instance);
      }
    }
    return Map.of(Instance.PARAMETER_GROUP, group.name());
  }

  private ParameterCatalog.Parameter parameter(Group group, String name) throws IOException {
    return catalog
        .find(group.version().engine(), name)
        .orElseThrow(() -> Refusals.invalid("Could not find parameter with name: " + name));
  }

  private List<Instance> members(Scope scope, Group group) {
    return fleet.table().list(scope).stream()
        .filter(it -> it.text(Instance.PARAMETER_GROUP).equals(group.name()))
        .toList();
  }

  private Group named(Scope scope, JsonNode input) {
    return require(scope, input.path(Instance.PARAMETER_GROUP).asText());
  }

  private Group custom(Scope scope, JsonNode input) {
    var group = named(scope, input);
    if (group.name().startsWith(DEFAULT)) {
      throw Refusals.invalid("Default parameter groups cannot be modified or deleted.");
    }
    return group;
  }

  private Map<String, String> view(Scope scope, Group group) {
    return Map.of(
        Instance.PARAMETER_GROUP,
        group.name(),
        "DBParameterGroupFamily",
        group.family(),
        "Description",
        group.description(),
        "DBParameterGroupArn",
        table.arn(scope, group.name()));
  }

  private static String nameOf(JsonNode change) {
    return change.path("ParameterName").asText().toLowerCase(Locale.ROOT);
  }
}
