package dev.chandler.operator.rollout;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out when a pod read its Secrets. */
final class PodStart {
  private PodStart() {}

  /**
   * Returns the earliest start time of the pod's current containers. Init containers count, because
   * they may have passed a value on. Returns empty if no container has started, since each will
   * read the Secrets when it starts.
   */
  static Optional<Instant> of(JsonNode pod) {
    var states =
        Stream.of("initContainerStatuses", "containerStatuses")
            .flatMap(list -> pod.path("status").path(list).valueStream())
            .map(it -> it.path("state"))
            .toList();
    // A kubelet can start a container before it has reported any container status.
    var times =
        states.isEmpty() && pod.path("spec").hasNonNull("nodeName")
            ? Stream.of(pod.at("/metadata/creationTimestamp"))
            : states.stream().map(it -> it.findPath("startedAt"));
    return times
        .filter(JsonNode::isTextual)
        .map(it -> Instant.parse(it.asText()))
        .min(Comparator.naturalOrder());
  }
}
