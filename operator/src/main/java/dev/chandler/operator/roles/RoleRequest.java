package dev.chandler.operator.roles;

import com.google.common.base.Strings;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.wiring.KiamRole;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request for a Secret with a role's credentials.
 *
 * @param reference the role's name or ARN
 * @param seconds the session's duration; null for one hour
 * @param kiam set if the request comes from kiam's annotation
 */
public record RoleRequest(
    ObjectKey secret, String reference, @Nullable Integer seconds, @Nullable KiamRole kiam) {
  /** A pod requests a role by mounting a Secret whose name is this prefix plus the role's name. */
  static final String PREFIX = "aws-iam-";

  /**
   * Returns the requests that a pod makes through the Secrets that it mounts. A pod that has
   * finished makes none.
   */
  public static List<RoleRequest> of(Pod pod, DropIns dropIns) {
    var hasEnded =
        pod.getStatus() != null
            && Set.of("Succeeded", "Failed")
                .contains(Strings.nullToEmpty(pod.getStatus().getPhase()));
    // A pod has no spec if the stored spec does not fit the model class.
    if (hasEnded || pod.getSpec() == null) {
      return List.of();
    }
    var namespace = pod.getMetadata().getNamespace();
    var mounted =
        pod.getSpec().getVolumes().stream()
            .flatMap(it -> Stream.ofNullable(it.getSecret()))
            .map(it -> Strings.nullToEmpty(it.getSecretName()))
            .distinct()
            .toList();
    var named =
        mounted.stream()
            .filter(it -> dropIns.awsIamRoles() && it.startsWith(PREFIX))
            .map(
                it ->
                    new RoleRequest(
                        ObjectKey.secret(namespace, it),
                        it.substring(PREFIX.length()),
                        null,
                        null));
    var annotated =
        KiamRole.wired(pod.getMetadata().getAnnotations())
            .filter(it -> dropIns.kiam() && mounted.contains(it.secret()))
            .map(it -> of(namespace, it));
    return Stream.concat(named, annotated.stream()).toList();
  }

  public static RoleRequest of(String namespace, KiamRole role) {
    return new RoleRequest(
        ObjectKey.secret(namespace, role.secret()), role.reference(), null, role);
  }
}
