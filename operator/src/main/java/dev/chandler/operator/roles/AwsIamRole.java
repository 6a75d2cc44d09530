package dev.chandler.operator.roles;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import dev.chandler.manifests.ObjectKey;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import org.jspecify.annotations.Nullable;

/**
 * The AWSIAMRole resource of kube-aws-iam-controller, which requests a Secret with a role's
 * credentials.
 */
@Group("zalando.org")
@Version("v1")
@Kind("AWSIAMRole")
@Plural("awsiamroles")
public final class AwsIamRole extends CustomResource<AwsIamRole.Spec, AwsIamRole.Status>
    implements Namespaced {
  /** The role, and how many seconds a session is to last. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Spec(@Nullable String roleReference, @Nullable Integer roleSessionDuration) {}

  /**
   * Describes the credentials in the Secret. If the Secret has none, only the generation is set.
   */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Status(
      @Nullable Long observedGeneration,
      @JsonProperty("roleARN") @Nullable String roleArn,
      @Nullable String expiration) {}

  public RoleRequest request() {
    return new RoleRequest(
        ObjectKey.secret(getMetadata().getNamespace(), getMetadata().getName()),
        Strings.nullToEmpty(getSpec().roleReference()),
        getSpec().roleSessionDuration(),
        null);
  }
}
