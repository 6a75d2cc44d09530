package dev.chandler.operator.wiring;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Api;
import dev.chandler.operator.environment.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Finds variables to which a pod's bindings give two different values. A container would silently
 * get just one of them.
 */
final class VariableClashes {
  /** One binding's value for a variable. */
  private record Offer(String source, String value) {}

  private VariableClashes() {}

  /**
   * Finds a possible clash from the binding names alone. Two bindings' variables can clash only if
   * one's prefix starts with the other's.
   */
  static Optional<String> possible(PodBindingRequest podRequest) {
    var prefixed = podRequest.uses().stream().filter(it -> !it.isIdentity()).toList();
    return prefixed.stream()
        .flatMap(
            one ->
                prefixed.stream()
                    .filter(other -> !other.equals(one) && other.prefix().startsWith(one.prefix()))
                    .map(
                        other ->
                            one
                                + " and "
                                + other
                                + " may both give variables that start with "
                                + other.prefix()))
        .findFirst();
  }

  /**
   * Returns the first clash that the pod has not resolved by setting the variable itself. The
   * bindings' Secrets must exist.
   */
  static Optional<String> in(JsonNode pod, PodBindingRequest podRequest, Sources sources) {
    var offers = new TreeMap<String, List<Offer>>();
    for (var use : podRequest.uses()) {
      var variables = sources.read(use.variables());
      // Two keys of a plain Secret or ConfigMap can map to the same variable name.
      var content = use.isPlain() ? sources.read(use.files()) : variables;
      for (var key : content.keys()) {
        var name = use.isPlain() ? Api.variable(key) : key;
        if (variables.keys().contains(name)) {
          offers
              .computeIfAbsent(use.prefix() + name, _ -> new ArrayList<>())
              .add(new Offer(use + " (" + key + ")", content.value(key).orElseThrow()));
        }
      }
    }
    return offers.entrySet().stream()
        .filter(it -> it.getValue().stream().map(Offer::value).distinct().count() > 1)
        .filter(it -> !isSettled(it.getKey(), pod, podRequest))
        .findFirst()
        .map(
            it ->
                it.getKey()
                    + " would come from both "
                    + it.getValue().stream().map(Offer::source).collect(joining(" and "))
                    + "; rename a binding with alias=kind/name, or choose one in "
                    + PodBindingRequest.ENV);
  }

  private static boolean isSettled(String variable, JsonNode pod, PodBindingRequest podRequest) {
    return podRequest.namesVariable(variable)
        || podRequest.chosenIn(pod).stream()
            .allMatch(it -> PodJson.find(it, "env", "name", variable).isPresent());
  }
}
