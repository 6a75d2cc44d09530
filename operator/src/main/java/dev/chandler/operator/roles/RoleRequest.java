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
 * A wish for a role's credentials in a Secret.
 *
 * @param reference a role's name or ARN
 * @param seconds null for an hour
 * @param kiam set if kiam's annotation asks
 */
public record RoleRequest(
    ObjectKey secret, String reference, @Nullable Integer seconds, @Nullable KiamRole kiam) {
  /** The start of a Secret's name that asks for the role which the rest names. */
  static final String PREFIX = "aws-iam-";

  /** What a pod that is still to run, or running, mounts. */
  public static List<RoleRequest> of(Pod pod, DropIns dropIns) {
    var hasEnded =
        pod.getStatus() != null
            && Set.of("Succeeded", "Failed")
                .contains(Strings.nullToEmpty(pod.getStatus().getPhase()));
    // It has no spec if that does not fit the model.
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
