package dev.chandler.core.kind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A kind whose objects make named resources in a cloud account. */
public interface CloudKind<S> extends ManagedKind<S> {
  /** The cloud's ids of the resources that a stage has in its state. */
  List<String> resourceIds(LedgerEntry entry, String stage);

  /** Whether an apply began to create a resource that may not be recorded in the state. */
  boolean hasUnfinishedCreate(LedgerEntry entry);

  /**
   * Searches the cloud for a resource of an object that has neither a Ledger nor a status.
   *
   * @return the values to save so that the blueprint names that resource; empty if there is none
   */
  Map<String, String> findExisting(S spec, Ledger ledger, Map<Reference, Outputs> references);

  /**
   * Whether the cloud has a resource that says it is this object's, although the Ledger has no
   * record of it. This reads the cloud, and writes nothing.
   */
  default boolean hasUnrecordedResource(S spec, Ledger ledger, Map<Reference, Outputs> references) {
    return !findExisting(spec, ledger, references).isEmpty();
  }

  /**
   * Removes what says that a Ledger's resources are its object's, such as their owner tags. It
   * changes nothing else, and leaves a resource alone that has another owner by now.
   *
   * @param account the outputs of the object's Account
   * @return the resources for which a person must do that
   */
  List<String> disown(StepContext context, Outputs account);

  /**
   * The kind's own status fields that mirror a saved value. If the Ledger is lost, the saved values
   * are restored from these fields.
   */
  default Set<String> savedStatusFields() {
    return Set.of();
  }

  /**
   * The settings of the resource that this spec would adopt, as fields of a spec. Empty if there is
   * no such resource. This reads the cloud.
   */
  default Optional<JsonNode> observe(S spec, BlueprintContext context) {
    return Optional.empty();
  }

  /**
   * The scope in which a cloud name must be unique, within an account. The spec has not been
   * validated yet.
   */
  default String nameScope(JsonNode spec, String namespace) {
    return spec.path("region").asText();
  }

  /**
   * True if the spec describes a different resource from the proven one, although both have the
   * same cloud name.
   */
  default boolean describesAnotherResource(S spec, @Nullable String region, Outputs proven) {
    return false;
  }
}
