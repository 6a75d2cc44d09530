package dev.chandler.addons;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.api.Annotations;
import dev.chandler.api.Delivery;
import dev.chandler.aws.Oidc;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks that a chart used the values that Chandler derived for it. A chart that ignores them
 * installs without an error, but then has neither its IAM role nor its RBAC permissions.
 */
final class DerivedValuesCheck {
  private DerivedValuesCheck() {}

  static Optional<String> objection(
      ResolvedAddon resolved, List<ServiceAccountRole> roles, List<ObjectNode> rendered) {
    var local =
        rendered.stream()
            .filter(it -> ObjectId.of(it).namespace().equals(resolved.namespace()))
            .toList();
    var wanted = resolved.serviceAccount();
    var isRendered =
        local.stream()
            .map(ObjectId::of)
            .anyMatch(it -> it.kind().equals("ServiceAccount") && it.name().equals(wanted));
    if (resolved.bindsServiceAccount()
        && !isRendered
        && runningAs(wanted, local).findAny().isEmpty()) {
      return Optional.of("The chart neither makes nor uses the service account " + wanted);
    }
    return unwiredPods(resolved, local).or(() -> unannotatedAccount(resolved, roles, local));
  }

  private static Optional<String> unannotatedAccount(
      ResolvedAddon resolved, List<ServiceAccountRole> roles, List<ObjectNode> local) {
    var bare =
        local.stream()
            .filter(it -> it.path("kind").asText().equals("ServiceAccount"))
            .filter(it -> !it.at("/metadata/annotations").has(Oidc.ROLE_ANNOTATION))
            .map(it -> ObjectId.of(it).name())
            .toList();
    return resolved.holders().stream()
        .filter(
            it -> !it.serviceAccountAnnotations().isEmpty() && bare.contains(it.serviceAccount()))
        .filter(
            holder ->
                roles.stream()
                    .anyMatch(
                        it ->
                            it.serviceAccount().equals(holder.serviceAccount())
                                && it.delivery() == Delivery.WebIdentity))
        .findFirst()
        .map(
            it ->
                "The service account "
                    + it.serviceAccount()
                    + " does not get the annotations at "
                    + it.serviceAccountAnnotations()
                    + ", and so not its role");
  }

  private static Optional<String> unwiredPods(ResolvedAddon resolved, List<ObjectNode> local) {
    return resolved.holders().stream()
        .filter(it -> resolved.wiresPods() && !it.podAnnotations().isEmpty())
        .flatMap(
            holder ->
                runningAs(holder.serviceAccount(), local)
                    .filter(
                        it -> !it.at("/spec/template/metadata/annotations").has(Annotations.USES))
                    .map(
                        it ->
                            "The pods of "
                                + ObjectId.of(it)
                                + " do not get the annotations at "
                                + holder.podAnnotations()
                                + ", and so not their role"))
        .findFirst();
  }

  private static Stream<ObjectNode> runningAs(String serviceAccount, List<ObjectNode> objects) {
    return objects.stream()
        .filter(
            it ->
                Set.of("Deployment", "StatefulSet", "DaemonSet").contains(it.path("kind").asText()))
        .filter(
            it ->
                it.at("/spec/template/spec/serviceAccountName")
                    .asText("default")
                    .equals(serviceAccount));
  }
}
