package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the engine must know of one cloud beyond what its provider says. */
@FunctionalInterface
public interface CloudRules extends ErrorClassifier {
  /**
   * What has the object's tag, but is not in its state.
   *
   * @param imports the ids of those that a planned create would make again, by its address
   * @param others the rest, as users know them
   */
  record Leftovers(Map<String, String> imports, List<String> others) {
    public static final Leftovers NONE = new Leftovers(Map.of(), List.of());
  }

  /** Whether an error says that the provider's session has ended, so that it must start anew. */
  default boolean endsSession(String error) {
    return false;
  }

  /** The attributes that hold tags, and which of their keys a plan is to see. */
  default VisibleTags tags() {
    return VisibleTags.NONE;
  }

  /**
   * Refuses a plan that would change what is someone else's.
   *
   * @throws dev.chandler.core.Failure if it would
   */
  default void checkOwners(List<ResourceChange> plan, StepContext context) {}

  /** Claims what these resources set and only one object may, and gives up the rest. */
  default void claimSettings(List<ResourceChange> resources, StepContext context) {}

  /** The stack, with those parts of the present attributes that are to stay. */
  default Stack refit(Stack stack, Function<String, JsonNode> attributes) {
    return stack;
  }

  /** Whether a change makes a resource that has data keep less of it. */
  default boolean keepsLess(ResourceChange change) {
    return false;
  }

  /** What the cloud has on a resource, whoever set it. */
  default List<Attachment> additions(ResourceChange resource) {
    return List.of();
  }

  /** Whether someone else made the resource, so that nothing is ever taken off it. */
  default boolean isAdopted(ResourceChange resource) {
    return false;
  }

  /**
   * Looks for what a killed run has made and not saved.
   *
   * @param creates plans to create, which is done only if something is found
   */
  default Leftovers leftovers(
      List<ResourceChange> state, Supplier<List<ResourceChange>> creates, StepContext context) {
    return Leftovers.NONE;
  }

  /** The attributes that the provider is to delete a resource with, when its object is deleted. */
  default Map<String, Object> removalSettings(ResourceChange resource) {
    return Map.of();
  }

  /**
   * Is asked of each resource that holds data, before its object's deletion destroys it.
   *
   * @throws dev.chandler.core.Failure if data would go with it
   */
  default void checkEmpty(ResourceChange resource) {}
}
