package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.core.Impact;
import dev.chandler.core.Review;
import java.util.List;
import java.util.Set;

/** Says what the change of one Kubernetes object does to access and to service. */
public final class ObjectReview {
  private static final Set<String> SERVING =
      Set.of("Deployment", "StatefulSet", "DaemonSet", "Service", "Ingress", "APIService");

  private ObjectReview() {}

  public static Review ofCreating(JsonNode object) {
    return Review.of(onAccess(kind(object), MissingNode.getInstance(), object));
  }

  public static Review ofDeleting(JsonNode object) {
    return Review.of(
        SERVING.contains(kind(object))
            ? Set.of(Impact.INTERRUPTS_SERVICE)
            : onAccess(kind(object), object, MissingNode.getInstance()));
  }

  public static Review ofChanging(JsonNode before, JsonNode after) {
    return Review.of(
        interrupts(before, after)
            ? Set.of(Impact.INTERRUPTS_SERVICE)
            : onAccess(kind(after), before, after));
  }

  private static Set<Impact> onAccess(String kind, JsonNode before, JsonNode after) {
    return switch (kind) {
      case "Role", "ClusterRole" ->
          differ(before, after, "/aggregationRule")
              ? Impact.EITHER_WAY
              : Impact.ofGrants(items(before, "rules"), items(after, "rules"));
      case "RoleBinding", "ClusterRoleBinding" ->
          before.has("roleRef") && after.has("roleRef") && differ(before, after, "/roleRef")
              ? Impact.EITHER_WAY
              : Impact.ofGrants(items(before, "subjects"), items(after, "subjects"));
      // A pod's first policy shuts out everything else, and each further one lets more in.
      case "NetworkPolicy" -> differ(before, after, "/spec") ? Impact.EITHER_WAY : Set.of();
      case "Service" -> Impact.ofGrants(exposure(before), exposure(after));
      case "Ingress" ->
          Impact.ofGrants(items(before.path("spec"), "rules"), items(after.path("spec"), "rules"));
      default -> Set.of();
    };
  }

  /** A rolling update does not count, unless it has to stop the only pod before it starts one. */
  private static boolean interrupts(JsonNode before, JsonNode after) {
    int replicas = after.at("/spec/replicas").asInt(1);
    var stops = replicas == 0 && before.at("/spec/replicas").asInt(1) > 0;
    var restarts = differ(before, after, "/spec/template");
    return switch (kind(after)) {
      case "Deployment" ->
          stops || (restarts && after.at("/spec/strategy/type").asText().equals("Recreate"));
      case "StatefulSet" -> stops || (restarts && replicas == 1);
      case "Service" ->
          differ(before, after, "/spec/selector") || !ports(after).containsAll(ports(before));
      default -> false;
    };
  }

  private static List<String> exposure(JsonNode service) {
    var type = service.at("/spec/type").asText();
    return type.matches("LoadBalancer|NodePort") ? List.of(type) : List.of();
  }

  private static List<JsonNode> ports(JsonNode service) {
    return service.at("/spec/ports").findValues("port");
  }

  private static List<JsonNode> items(JsonNode object, String list) {
    return object.path(list).valueStream().toList();
  }

  private static boolean differ(JsonNode before, JsonNode after, String pointer) {
    return !before.at(pointer).equals(after.at(pointer));
  }

  private static String kind(JsonNode object) {
    return object.path("kind").asText();
  }
}
