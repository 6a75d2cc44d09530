package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The base class of the kinds. Each kind has its own spec type, and all share one status type. */
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(
    name = "Reason",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(
    name = "Message",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].message",
    priority = 1)
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@ValidationRule(
    value = "size(self.metadata.name) <= " + Api.MAX_NAME_LENGTH,
    message = "metadata.name may have at most " + Api.MAX_NAME_LENGTH + " characters")
public abstract class ChandlerObject<S> extends CustomResource<S, Status> {
  @Override
  @JsonPropertyDescription("The desired state.")
  public S getSpec() {
    return super.getSpec();
  }

  @Override
  @JsonPropertyDescription("What Chandler last saw. Only Chandler writes it.")
  public @Nullable Status getStatus() {
    return super.getStatus();
  }

  /** The status, which is empty until Chandler has seen the object. */
  public Status status() {
    return requireNonNullElse(getStatus(), Status.NONE);
  }

  /** The value of one of the {@link Annotations}, or an empty string if it is not set. */
  public String annotation(String name) {
    return getMetadata().getAnnotations().getOrDefault(name, "");
  }

  /**
   * Whether the annotation {@link Annotations#RECONCILE} has a value that has not been handled yet.
   */
  public boolean awaitsReconcile() {
    var asked = annotation(Annotations.RECONCILE);
    return !asked.isEmpty() && !asked.equals(status().lastHandledReconcile());
  }

  /**
   * Whether this condition is true, and the status describes the current generation of the spec.
   */
  public boolean currently(String conditionType) {
    return Objects.equals(status().observedGeneration(), getMetadata().getGeneration())
        && status().is(conditionType);
  }
}
