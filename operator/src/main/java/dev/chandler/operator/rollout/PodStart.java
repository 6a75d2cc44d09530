package dev.chandler.operator.rollout;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** When a pod read its Secrets. */
final class PodStart {
  private PodStart() {}

  /**
   * The earliest start among its present containers, an init container too, since that may have
   * passed a value on. Empty if none has started: they will read what is there then.
   */
  static Optional<Instant> of(JsonNode pod) {
    var states =
        Stream.of("initContainerStatuses", "containerStatuses")
            .flatMap(list -> pod.path("status").path(list).valueStream())
            .map(it -> it.path("state"))
            .toList();
    // A kubelet can start a container before it has reported on any.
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
