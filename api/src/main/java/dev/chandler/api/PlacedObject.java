package dev.chandler.api;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.ValidationRule;

/**
 * An object that represents a resource in an AWS account.
 *
 * <p>{@code spec.name} and {@code spec.region} may be added later, but only with the values that
 * the status already shows.
 */
@AdditionalPrinterColumn(
    name = "Available",
    jsonPath = ".status.conditions[?(@.type==\"Available\")].status")
@AdditionalPrinterColumn(name = "Cloud name", jsonPath = ".status.name")
@ValidationRule(
    value = "self.spec.account == oldSelf.spec.account",
    fieldPath = ".spec.account",
    message = "is fixed once set")
@ValidationRule(
    value =
        "has(oldSelf.spec.name) ? has(self.spec.name) && self.spec.name == oldSelf.spec.name"
            + " : !has(self.spec.name) || !has(oldSelf.status) || !has(oldSelf.status.name)"
            + " || self.spec.name == oldSelf.status.name",
    fieldPath = ".spec.name",
    message = "is fixed once set, or once Chandler has chosen it (see status.name)")
@ValidationRule(
    value =
        "has(oldSelf.spec.region) ? has(self.spec.region) && self.spec.region == oldSelf.spec.region"
            + " : !has(self.spec.region) || !has(oldSelf.status) || !has(oldSelf.status.region)"
            + " || self.spec.region == oldSelf.status.region",
    fieldPath = ".spec.region",
    message = "is fixed once set, or once taken from the Account (see status.region)")
public abstract class PlacedObject<S extends PlacedSpec> extends ChandlerObject<S> {
  @Override
  @Default("{}")
  public S getSpec() {
    return super.getSpec();
  }
}
