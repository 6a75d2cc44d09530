package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** An AWS account, and which namespaces may use it. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription(
    "An AWS account, and which namespaces may use it. It makes nothing in the cloud.")
@AdditionalPrinterColumn(name = "AWS account", jsonPath = ".status.accountId")
@AdditionalPrinterColumn(name = "Region", jsonPath = ".spec.region")
@StatusField(
    name = Status.REVISION,
    description = "Identifies the settings that the Account now gives its users.")
public final class Account extends ChandlerObject<AccountSpec> {
  @Override
  @Required
  public AccountSpec getSpec() {
    return super.getSpec();
  }
}
