package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

/** An IAM role, and credentials for the pods of one service account. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription(
    "An IAM role with just the access listed, or one that exists, and credentials for pods that never lapse.")
@StatusField(name = "roleArn", description = "The ARN of the IAM role that pods get.")
@StatusField(
    name = "delivery",
    description = "How pods receive the role's credentials: WebIdentity, PodIdentity or Secret.")
@StatusField(
    name = "setsConfig",
    description =
        "Whether pods get AWS_CONFIG_FILE and AWS_SDK_LOAD_CONFIG with the delivery Secret. It is false for an Identity that was in use before Chandler set them.")
public final class Identity extends CloudObject<IdentitySpec> {
  /** The service accounts whose pods may use this Identity. */
  public List<String> serviceAccounts() {
    return getSpec().serviceAccountsOf(getMetadata().getName());
  }
}
