package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A Helm release, with its namespace, IAM role, RBAC and network policies. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription(
    "A Helm release with its namespace, IAM role, RBAC and network policies. Whoever may write one can do anything in the cluster.")
@AdditionalPrinterColumn(name = "Release", jsonPath = ".status.release")
@StatusField(
    name = "release",
    description = "The chart, its version and the Helm revision that last worked.")
@StatusField(name = "roleArn", description = "The ARN of the IAM role that the add-on's pods get.")
@StatusField(name = "roleName", description = "The name of that role.")
@StatusField(
    name = "delivery",
    description = "How pods receive the role's credentials: WebIdentity, PodIdentity or Secret.")
public final class Addon extends ChandlerObject<AddonSpec> {

  /**
   * A label whose value is the Addon's name. It is set on the Addon's namespace, its Helm release
   * records and its supporting objects.
   */
  public static final String LABEL = Api.GROUP + "/addon";

  @Override
  @Required
  public AddonSpec getSpec() {
    return super.getSpec();
  }
}
