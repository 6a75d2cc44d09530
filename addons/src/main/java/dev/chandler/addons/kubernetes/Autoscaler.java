package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;

/** A HorizontalPodAutoscaler, in any version of its API. */
public record Autoscaler(JsonNode object) {
  public static final String KIND = "HorizontalPodAutoscaler";

  static ObjectId target(JsonNode autoscaler) {
    var target = autoscaler.at("/spec/scaleTargetRef");
    return new ObjectId(
        target.path("apiVersion").asText("apps/v1"),
        target.path("kind").asText(),
        ObjectId.of(autoscaler).namespace(),
        target.path("name").asText());
  }

  /** Whether another object, such as KEDA's ScaledObject, owns this autoscaler. */
  public boolean isDerived() {
    return !object.at("/metadata/ownerReferences").isEmpty();
  }

  /**
   * Whether this autoscaler controls the workload's replicas. An ordinary autoscaler never scales
   * up from zero, so it does not count for a workload at zero, which would otherwise stay down.
   */
  public boolean scales(JsonNode live) {
    return target(object).toString().equals(ObjectId.of(live).toString())
        && (live.at("/spec/replicas").asInt() > 0
            || isDerived()
            || object.at("/spec/minReplicas").asInt(1) == 0);
  }
}
