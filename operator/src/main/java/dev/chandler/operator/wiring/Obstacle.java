package dev.chandler.operator.wiring;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Identity;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.Lookups;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/** A reason why a pod cannot have what it names yet. */
public record Obstacle(String message, Nature nature) {
  /** What would clear it. */
  public enum Nature {
    /** Time. */
    PASSING,
    /** Something that may yet be applied. */
    MISSING,
    /** An edit. */
    WRONG
  }

  /** All that stands in a pod's way. */
  public static List<Obstacle> of(Pod pod, Wants wants, Lookups lookups) {
    var namespace = pod.getMetadata().getNamespace();
    var read = new HashMap<String, Optional<Secret>>();
    Function<String, Optional<Secret>> secrets =
        name -> read.computeIfAbsent(name, _ -> lookups.secret(namespace, name));
    var obstacles =
        wants.uses().stream()
            .flatMap(
                use ->
                    inObject(pod, use, lookups)
                        .or(() -> inSecrets(pod, use, wants, secrets))
                        .stream())
            .toList();
    if (!obstacles.isEmpty()) {
      return obstacles;
    }
    return VariableClashes.in(
            Json.convert(pod, JsonNode.class), wants, name -> secrets.apply(name).orElseThrow())
        .flatMap(Obstacle::lasting)
        .stream()
        .toList();
  }

  /**
   * For a pod that all webhooks have seen: a container that it names never came, or came after our
   * last turn.
   */
  static Optional<Obstacle> inContainers(JsonNode pod, Wants wants) {
    if (wants.containers().isEmpty() || wants.uses().isEmpty()) {
      return Optional.empty();
    }
    var secret = wants.uses().getFirst().variablesSecret();
    return wants
        .absentContainer(pod)
        .or(
            () ->
                wants.chosenIn(pod).stream()
                    .filter(it -> !it.path("envFrom").findValuesAsText("name").contains(secret))
                    .findFirst()
                    .map(
                        it ->
                            "container "
                                + it.path("name")
                                + " was added or named too late to be wired"))
        .flatMap(why -> lasting(Wants.CONTAINERS + ": " + why));
  }

  public static String describe(List<Obstacle> obstacles) {
    return obstacles.stream().map(Obstacle::message).collect(joining("; "));
  }

  private static Optional<Obstacle> inObject(Pod pod, Use use, Lookups lookups) {
    if (use.isPlainSecret()) {
      return Optional.empty();
    }
    var namespace = pod.getMetadata().getNamespace();
    var object =
        lookups
            .object(KindType.named(use.kind()).orElseThrow(), namespace, use.name())
            .orElse(null);
    if (object == null || object.isMarkedForDeletion()) {
      return Optional.of(
          new Obstacle(use + " does not exist in namespace " + namespace, Nature.MISSING));
    }
    var runsAs = pod.getSpec().getServiceAccountName();
    if (object instanceof Identity identity && !identity.serviceAccount().equals(runsAs)) {
      return lasting(
          use
              + " is for service account "
              + identity.serviceAccount()
              + ", and this pod runs as "
              + runsAs);
    }
    if (object.status().is(Status.AVAILABLE)) {
      return Optional.empty();
    }
    return object.currently(Status.STALLED)
        ? lasting(use + " is stalled; its status says why")
        : passing(use + " is not Available yet");
  }

  private static Optional<Obstacle> inSecrets(
      Pod pod, Use use, Wants wants, Function<String, Optional<Secret>> secrets) {
    var namespace = pod.getMetadata().getNamespace();
    var files = secrets.apply(use.filesSecret()).orElse(null);
    if (files == null) {
      return Optional.of(
          new Obstacle(
              "Secret " + use.filesSecret() + " does not exist in namespace " + namespace,
              use.isPlainSecret() ? Nature.MISSING : Nature.PASSING));
    }
    if (secrets.apply(use.variablesSecret()).isEmpty()) {
      return passing("Secret " + use.variablesSecret() + " has not been written yet");
    }
    var keys = new TreeSet<>(files.getData().keySet());
    return wants.variables().stream()
        .filter(variable -> variable.use().equals(use))
        .filter(
            variable ->
                !secrets
                    .apply(use.secretOf(variable.key()))
                    .orElseThrow()
                    .getData()
                    .containsKey(use.spelling(variable.key())))
        .findFirst()
        .flatMap(
            variable ->
                lasting(
                    use
                        + " has no key \""
                        + variable.key()
                        + "\" for "
                        + variable.name()
                        + "; it has: "
                        + String.join(", ", keys)));
  }

  private static Optional<Obstacle> lasting(String message) {
    return Optional.of(new Obstacle(message, Nature.WRONG));
  }

  private static Optional<Obstacle> passing(String message) {
    return Optional.of(new Obstacle(message, Nature.PASSING));
  }
}
