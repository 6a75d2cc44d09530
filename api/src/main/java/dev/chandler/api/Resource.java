package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** One instance of a Recipe's OpenTofu module. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription("One instance of a Recipe's OpenTofu module.")
@AdditionalPrinterColumn(name = "Recipe", jsonPath = ".spec.recipe")
@AdditionalPrinterColumn(name = "Revision", jsonPath = ".status.revision")
@ValidationRule(
    value =
        "!has(oldSelf.spec.recipe) || (has(self.spec.recipe) && self.spec.recipe == oldSelf.spec.recipe)",
    fieldPath = ".spec.recipe",
    message = "is fixed once set")
@ValidationRule(
    value = "has(self.spec.recipe)",
    fieldPath = ".spec.recipe",
    message = "is required")
@StatusField(
    name = Status.REVISION,
    description = "The revision of the Recipe that last worked for this Resource.")
@StatusField(
    name = Status.TARGET_REVISION,
    description =
        "The revision that this Resource is to have. During a rollout, it stays at the old one until the Resource's turn.")
@StatusField(
    name = Status.FAILED_REVISION,
    description =
        "A revision that failed for this Resource. While it is set, the rollout is stopped.")
public final class Resource extends CloudObject<ResourceSpec> {}
