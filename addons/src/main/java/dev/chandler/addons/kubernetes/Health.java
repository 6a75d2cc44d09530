package dev.chandler.addons.kubernetes;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Judges whether an object is healthy, as {@code kubectl rollout status} would, and explains why
 * not.
 */
public record Health(Kube kube, boolean awaitsJobs) {
  private static final List<String> VERDICTS = List.of("Ready", "Available");

  /**
   * Returns what is wrong with an object. Returns empty if it is healthy, or if its kind reports no
   * health.
   */
  public Optional<String> trouble(ObjectId id) {
    if (id.isCustom()) {
      return kube.get(id).flatMap(Health::complaint).map(it -> id + ": " + it);
    }
    var judged =
        Set.of(
            "apps Deployment",
            "apps StatefulSet",
            "apps DaemonSet",
            "apiregistration.k8s.io APIService",
            "batch Job");
    if (!judged.contains(id.group() + " " + id.kind())
        || (id.kind().equals("Job") && !awaitsJobs)) {
      return Optional.empty();
    }
    var live = kube.get(id);
    if (live.isEmpty()) {
      // A Job may remove itself when it is done.
      return Optional.of(id + " does not exist").filter(_ -> !id.kind().equals("Job"));
    }
    return shortfall(live.get()).map(it -> id + ": " + it + cause(live.get()));
  }

  /**
   * Whether the object is a custom resource whose kind has a status, but which has neither a Ready
   * nor an Available condition.
   */
  public boolean isSilent(ObjectId id) {
    return id.isCustom() && kube.hasStatus(id) && kube.get(id).flatMap(Health::verdict).isEmpty();
  }

  /** Describes a running hook Job, and whatever blocks it. */
  public String describe(JsonNode job) {
    return "the hook " + job.at("/metadata/name").asText() + cause(job);
  }

  /**
   * Returns what is wrong with a custom resource, judging by the conditions that most controllers
   * write.
   */
  static Optional<String> complaint(JsonNode object) {
    var verdict = verdict(object).orElse(null);
    if (verdict == null) {
      return condition(object, "Stalled", "True");
    }
    long generation = object.at("/metadata/generation").asLong();
    if (verdict.path("observedGeneration").asLong(generation) < generation) {
      return Optional.of("not yet seen by its controller");
    }
    return verdict.path("status").asText().equals("True")
        ? condition(object, "Stalled", "True")
        : Optional.of(verdict.path("message").asText(verdict.path("reason").asText("not ready")));
  }

  private static Optional<JsonNode> verdict(JsonNode object) {
    return VERDICTS.stream()
        .flatMap(
            type ->
                object
                    .at("/status/conditions")
                    .valueStream()
                    .filter(it -> it.path("type").asText().equals(type)))
        .findFirst();
  }

  private static Optional<String> shortfall(JsonNode object) {
    var status = object.path("status");
    return switch (object.path("kind").asText()) {
      case "APIService" ->
          condition(object, "Available", "True").isPresent()
              ? Optional.empty()
              : Optional.of(condition(object, "Available", "False").orElse("not available yet"));
      case "Job" ->
          condition(object, "Complete", "True").isPresent()
              ? Optional.empty()
              : Optional.of(condition(object, "Failed", "True").orElse("not complete yet"));
      case "DaemonSet" ->
          pods(
              object,
              status.path("desiredNumberScheduled").asInt(),
              status.path("numberAvailable").asInt(),
              status.path("updatedNumberScheduled").asInt());
      default ->
          pods(
              object,
              object.at("/spec/replicas").asInt(),
              status.path("availableReplicas").asInt(),
              status.path("updatedReplicas").asInt());
    };
  }

  private static Optional<String> pods(JsonNode workload, int wanted, int available, int updated) {
    var strategy = workload.at("/spec/updateStrategy");
    int toUpdate =
        strategy.path("type").asText().equals("OnDelete")
            ? 0
            : wanted - strategy.at("/rollingUpdate/partition").asInt();
    if (workload.at("/status/observedGeneration").asLong()
        < workload.at("/metadata/generation").asLong()) {
      return Optional.of("not yet seen by its controller");
    }
    var hasOldPods =
        workload.path("kind").asText().equals("Deployment")
            && workload.at("/status/replicas").asInt() > updated;
    if (updated < toUpdate || hasOldPods) {
      return Optional.of("its new pods are not ready");
    }
    return Optional.of(available + " of " + wanted + " pods are ready")
        .filter(_ -> available < wanted);
  }

  /**
   * Returns what Kubernetes says is blocking the workload's pods, in parentheses, or an empty
   * string.
   */
  private String cause(JsonNode workload) {
    var selector =
        workload
            .at("/spec/selector/matchLabels")
            .propertyStream()
            .map(it -> it.getKey() + "=" + it.getValue().asText())
            .collect(joining(","));
    var pods =
        selector.isEmpty()
            ? List.<JsonNode>of()
            : kube.list("v1", "Pod", workload.at("/metadata/namespace").asText(), selector);
    return condition(workload, "ReplicaFailure", "True")
        .or(() -> pods.stream().flatMap(Health::obstacles).findFirst())
        .map(it -> " (" + it + ")")
        .orElse("");
  }

  private static Stream<String> obstacles(JsonNode pod) {
    var containers =
        Stream.of("initContainerStatuses", "containerStatuses")
            .flatMap(it -> pod.path("status").path(it).valueStream())
            .map(it -> it.at("/state/waiting"))
            .filter(it -> it.has("message"))
            .map(it -> it.path("reason").asText() + ": " + it.path("message").asText());
    return Stream.concat(containers, condition(pod, "PodScheduled", "False").stream());
  }

  /** Returns the condition's message, if the object has the condition with this status. */
  private static Optional<String> condition(JsonNode object, String type, String status) {
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(
            it ->
                it.path("type").asText().equals(type) && it.path("status").asText().equals(status))
        .findFirst()
        .map(it -> it.path("message").asText(it.path("reason").asText()));
  }
}
