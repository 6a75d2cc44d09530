package dev.chandler.operator.wiring;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Identity;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.operator.environment.Content;
import dev.chandler.operator.environment.Sources;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.sharing.SharedCopy;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.ObjectLookup;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/** A reason why a pod stays gated: one of its bindings cannot be provided yet. */
public record GateReason(String message, Nature nature) {
  /** What it takes for the reason to clear. */
  public enum Nature {
    /** The reason clears by itself in time. */
    PASSING,
    /** An object is missing, and someone may still apply it. */
    MISSING,
    /** Someone has to edit something. */
    WRONG
  }

  /**
   * Returns every reason why a pod must stay gated, for a caller that may read only the pod's
   * namespace. An object of another namespace is judged by its copy.
   */
  public static List<GateReason> of(Pod pod, PodBindingRequest podRequest, ObjectLookup lookups) {
    var sources = Sources.in(pod.getMetadata().getNamespace(), lookups);
    return all(
        pod,
        podRequest,
        lookups,
        PlainVariables.foreseenIn(sources, podRequest),
        copy -> inCopy(copy, lookups));
  }

  /** Returns every reason why a pod must stay gated, for the operator, which sees the owners. */
  static List<GateReason> forGate(Pod pod, PodBindingRequest podRequest, ClusterReader reader) {
    var sources = Sources.in(pod.getMetadata().getNamespace(), reader);
    return all(pod, podRequest, reader, sources, copy -> inOwner(copy, reader));
  }

  private static List<GateReason> all(
      Pod pod,
      PodBindingRequest podRequest,
      ObjectLookup lookups,
      Sources sources,
      Function<SharedCopy, Optional<GateReason>> inShared) {
    var obstacles =
        podRequest.uses().stream()
            .flatMap(
                use ->
                    inObject(pod, use, lookups, inShared)
                        .or(() -> inSources(pod, use, podRequest, sources))
                        .stream())
            .toList();
    if (!obstacles.isEmpty()) {
      return obstacles;
    }
    return VariableClashes.in(Json.convert(pod, JsonNode.class), podRequest, sources)
        .flatMap(GateReason::lasting)
        .stream()
        .toList();
  }

  /** Returns only the reasons that lie in Chandler's objects, and so also harm a running pod. */
  public static List<GateReason> inObjects(
      Pod pod, PodBindingRequest podRequest, ObjectLookup lookups) {
    return podRequest.uses().stream()
        .flatMap(use -> inObject(pod, use, lookups, copy -> inReadableCopy(copy, lookups)).stream())
        .toList();
  }

  /**
   * Checks the containers that the pod's annotation names, after all webhooks have run. Returns a
   * reason if one was never injected, or was injected after the last call of Chandler's webhook.
   */
  static Optional<GateReason> inContainers(JsonNode pod, PodBindingRequest podRequest) {
    if (podRequest.containers().isEmpty() || podRequest.uses().isEmpty()) {
      return Optional.empty();
    }
    var secret = podRequest.uses().getFirst().variables().name();
    return podRequest
        .absentContainer(pod)
        .or(
            () ->
                podRequest.chosenIn(pod).stream()
                    .filter(it -> !it.path("envFrom").findValuesAsText("name").contains(secret))
                    .findFirst()
                    .map(
                        it ->
                            "container "
                                + it.path("name")
                                + " was added or named too late to be wired"))
        .flatMap(why -> lasting(PodBindingRequest.CONTAINERS + ": " + why));
  }

  public static String describe(List<GateReason> obstacles) {
    return obstacles.stream().map(GateReason::message).collect(joining("; "));
  }

  private static Optional<GateReason> inObject(
      Pod pod,
      PodBinding use,
      ObjectLookup lookups,
      Function<SharedCopy, Optional<GateReason>> inShared) {
    if (use.isPlain()) {
      return Optional.empty();
    }
    var namespace = pod.getMetadata().getNamespace();
    if (use.shared().isPresent()) {
      return inShared.apply(new SharedCopy(use.shared().orElseThrow(), namespace));
    }
    var object =
        lookups.object(AllKinds.OFFLINE.get(use.kind()), namespace, use.name()).orElse(null);
    if (object == null || isGoing(object)) {
      return Optional.of(
          new GateReason(use + " does not exist in namespace " + namespace, Nature.MISSING));
    }
    var runsAs = pod.getSpec().getServiceAccountName();
    if (object instanceof Identity identity && !identity.serviceAccounts().contains(runsAs)) {
      return lasting(
          use
              + " is for service account "
              + String.join(" or ", identity.serviceAccounts())
              + ", and this pod runs as "
              + runsAs);
    }
    return inStatus(use.toString(), object);
  }

  /** A deleted object whose resource moves stays for as long as pods use it, even new ones. */
  private static boolean isGoing(ChandlerObject<?> object) {
    return object.isMarkedForDeletion()
        && !object.status().hasReason(Reason.Moved.name())
        && !object.status().hasReason(Reason.Moving.name());
  }

  private static Optional<GateReason> inStatus(String title, ChandlerObject<?> object) {
    if (object.status().is(Status.AVAILABLE)) {
      return Optional.empty();
    }
    return object.currently(Status.STALLED)
        ? lasting(title + " is stalled; its status says why")
        : passing(title + " is not Available yet");
  }

  /** Says the same of every object that is not shared, so as not to tell whether it exists. */
  private static Optional<GateReason> inOwner(SharedCopy copy, ClusterReader reader) {
    var owner = copy.sharedOwner(reader).filter(it -> !isGoing(it)).orElse(null);
    return owner == null
        ? notShared(copy, "does not exist")
        : inStatus(copy.owner().toString(), owner);
  }

  private static Optional<GateReason> inCopy(SharedCopy copy, ObjectLookup lookups) {
    var found =
        lookups
            .secret(copy.namespace(), SharedCopy.filesSecret(copy.owner()))
            .flatMap(SharedCopy::of);
    return found.isPresent() ? Optional.empty() : notShared(copy, "is not Available");
  }

  /** A caller that may not read Secrets still gets the reasons in the pod's other objects. */
  private static Optional<GateReason> inReadableCopy(SharedCopy copy, ObjectLookup lookups) {
    try {
      return inCopy(copy, lookups);
    } catch (KubernetesClientException mayNotReadSecrets) {
      return Optional.empty();
    }
  }

  private static Optional<GateReason> notShared(SharedCopy copy, String orElse) {
    return Optional.of(
        new GateReason(
            "%s is not shared with namespace %s, or %s; its spec.sharedWith must select this namespace's labels"
                .formatted(copy.owner(), copy.namespace(), orElse),
            Nature.MISSING));
  }

  private static Optional<GateReason> inSources(
      Pod pod, PodBinding use, PodBindingRequest podRequest, Sources sources) {
    var namespace = pod.getMetadata().getNamespace();
    var files = sources.read(use.files());
    if (files == Content.None.ABSENT) {
      return Optional.of(
          new GateReason(
              use.files() + " does not exist in namespace " + namespace,
              use.isPlain() ? Nature.MISSING : Nature.PASSING));
    }
    if (sources.read(use.variables()) == Content.None.ABSENT) {
      return passing(use.variables() + " has not been written yet");
    }
    var keys = new TreeSet<>(files.keys());
    return podRequest.variables().stream()
        .filter(variable -> variable.use().equals(use))
        .filter(
            variable ->
                !sources
                    .read(use.sourceOf(variable.key()))
                    .keys()
                    .contains(use.spelling(variable.key())))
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

  private static Optional<GateReason> lasting(String message) {
    return Optional.of(new GateReason(message, Nature.WRONG));
  }

  private static Optional<GateReason> passing(String message) {
    return Optional.of(new GateReason(message, Nature.PASSING));
  }
}
