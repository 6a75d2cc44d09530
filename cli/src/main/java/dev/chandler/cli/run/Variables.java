package dev.chandler.cli.run;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.CommandFailure;
import dev.chandler.operator.environment.ContainerEnvironment;
import dev.chandler.operator.environment.Sources;
import dev.chandler.operator.wiring.HiddenVariables;
import dev.chandler.operator.wiring.PlainVariables;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.reconciler.cluster.ObjectLookup;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The variables of one container of a pod that has been admitted. */
final class Variables {
  private final JsonNode pod;
  private final String namespace;
  private final String container;
  private final Sources sources;
  private final ContainerEnvironment environment;

  Variables(Pod pod, Container container, ObjectLookup lookup) {
    this.pod = Trees.of(pod);
    this.namespace = pod.getMetadata().getNamespace();
    this.container = container.getName();
    this.sources = Sources.in(namespace, lookup);
    this.environment =
        new ContainerEnvironment(
            this.pod,
            Trees.of(container),
            PlainVariables.foreseenIn(sources, PodBindingRequest.of(this.pod, namespace)));
  }

  /**
   * Returns the values, without those that only a running pod has, such as its IP address.
   *
   * @throws CommandFailure if a kubelet would not start the container
   */
  Map<String, String> values() {
    if (!environment.missing().isEmpty()) {
      throw new CommandFailure(
          "the pod needs " + environment.missing().getFirst() + ", which does not exist");
    }
    var values = new HashMap<String, String>();
    environment
        .variables()
        .forEach(
            (name, value) -> {
              if (value.text() != null) {
                values.put(name, value.text());
              }
            });
    return values;
  }

  /** Where the values differ from what the pod asked for, or from what it would get. */
  List<String> warnings() {
    var hidden =
        HiddenVariables.in(pod, namespace, sources.whereAllowed()).stream()
            .filter(it -> it.container().equals(container))
            .map(HiddenVariables.Finding::message);
    var unknown =
        environment.variables().entrySet().stream()
            .filter(it -> !it.getValue().isExact())
            .map(Map.Entry::getKey)
            .collect(joining(", "));
    return Stream.concat(
            hidden,
            Stream.of(unknown)
                .filter(it -> !it.isEmpty())
                .map("only a running pod has the values for "::concat))
        .toList();
  }
}
