package dev.chandler.operator.charts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.operator.environment.ContainerEnvironment;
import dev.chandler.operator.environment.PodContents;
import dev.chandler.operator.environment.Sources;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.operator.wiring.PodWiring;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The values that a chart was given only to satisfy it, and that wiring replaces. A chart's {@code
 * podAnnotations} often miss its hooks and CronJobs, which would then run with those values.
 */
final class Placeholders {
  private record Placeholder(String namespace, String variable, String text) {}

  private final Map<Placeholder, DeclaredWorkload> replacedIn = new HashMap<>();

  Placeholders(List<DeclaredWorkload> wired) {
    wired.forEach(this::collect);
  }

  private void collect(DeclaredWorkload workload) {
    var sources = workload.sources();
    var bound =
        workload.uses().stream()
            .filter(it -> !it.isPlain())
            .flatMap(it -> Stream.of(it.files(), it.variables()))
            .toList();
    var replaced =
        PodWiring.preview(workload.template().pod(), workload.namespace()).stream()
            .flatMap(it -> environments(it, sources))
            .flatMap(it -> it.variables().entrySet().stream())
            .filter(it -> it.getValue().reads().stream().anyMatch(bound::contains))
            .map(Map.Entry::getKey)
            .toList();
    settingsOf(workload)
        .filter(it -> replaced.contains(it.variable()))
        .forEach(it -> replacedIn.putIfAbsent(it, workload));
  }

  /** Returns a warning if a workload that is not wired has some of the placeholders. */
  Optional<String> in(DeclaredWorkload unwired) {
    var kept = PodBindingRequest.keptIn(unwired.template().pod());
    var shared =
        settingsOf(unwired)
            .filter(it -> replacedIn.containsKey(it) && !kept.contains(it.variable()))
            .toList();
    var names = new TreeSet<>(shared.stream().map(Placeholder::variable).toList());
    return shared.stream()
        .findFirst()
        .map(replacedIn::get)
        .map(
            wired ->
                "has no %s, so it keeps the values of %s that Chandler replaces in %s. Give its pods the same annotations, or list those variables in %s if that is meant"
                    .formatted(
                        PodBindingRequest.USES,
                        String.join(", ", names),
                        wired.manifest(),
                        PodBindingRequest.KEEP));
  }

  /** The values that the containers have before they are wired. */
  private static Stream<Placeholder> settingsOf(DeclaredWorkload workload) {
    return environments(workload.template().pod(), workload.sources())
        .flatMap(it -> it.variables().entrySet().stream())
        .flatMap(
            it ->
                Stream.ofNullable(it.getValue().text())
                    .map(text -> new Placeholder(workload.namespace(), it.getKey(), text)));
  }

  private static Stream<ContainerEnvironment> environments(JsonNode pod, Sources sources) {
    return new PodContents(pod)
        .containers().stream().map(it -> new ContainerEnvironment(pod, it, sources));
  }
}
