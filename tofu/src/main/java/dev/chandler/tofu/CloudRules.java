package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Review;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the engine must know of one cloud beyond what its provider says. */
@FunctionalInterface
public interface CloudRules extends ErrorClassifier {
  /**
   * The resources that have the object's owner tag but are not in its state.
   *
   * @param imports the ids of the resources that a planned create would duplicate, by that create's
   *     address
   * @param others the remaining resources, by names that users recognise
   */
  record Leftovers(Map<String, String> imports, List<String> others) {
    public static final Leftovers NONE = new Leftovers(Map.of(), List.of());
  }

  /**
   * Whether an error says that the provider's session has expired, so that the provider must be
   * restarted.
   */
  default boolean endsSession(String error) {
    return false;
  }

  /** The attributes that hold tags, and which tag keys a plan may see. */
  default VisibleTags tags() {
    return VisibleTags.NONE;
  }

  /**
   * The starts of the names of computed attributes that differ from one read to the next, and that
   * no stack refers to. A change in them is no reason for a drift check to plan, and does not
   * change a plan's id.
   */
  default Set<String> volatileAttributes() {
    return Set.of();
  }

  /**
   * Refuses a plan that would change a resource which has another owner.
   *
   * @throws dev.chandler.core.Failure if the plan would do so
   */
  default void checkOwners(List<ResourceChange> plan, StepContext context) {}

  /**
   * Claims the settings that these resources write and that only one object may write, such as a
   * bucket's policy. Releases the object's claims on other settings.
   */
  default void claimSettings(List<ResourceChange> resources, StepContext context) {}

  /**
   * Returns the stack, adjusted to keep parts of the resources' current attributes, such as a Deny
   * statement that someone added to a policy.
   */
  default Stack refit(Stack stack, Function<String, JsonNode> attributes) {
    return stack;
  }

  /**
   * Whether a change makes a resource retain less data, for example by shortening a retention
   * period.
   */
  default boolean keepsLess(ResourceChange change) {
    return false;
  }

  /** What the change of a resource means for access and service. */
  default Review review(PlannedResource resource) {
    return Review.NONE;
  }

  /** What it means to remove or overwrite an attachment. */
  default Review reviewRemoval(Attachment attachment) {
    return Review.NONE;
  }

  /** The names of the arguments, of any resource, that hold a policy as JSON. */
  default Set<String> policyArguments() {
    return Set.of();
  }

  /** Whether this type is another resource's policy, which a new Deny may have to create. */
  default boolean isPolicy(String type) {
    return false;
  }

  /** The attachments that a resource has in the cloud, whoever added them. */
  default List<Attachment> additions(ResourceChange resource) {
    return List.of();
  }

  /** Whether the resource was adopted. Attachments are never removed from an adopted resource. */
  default boolean isAdopted(ResourceChange resource) {
    return false;
  }

  /**
   * Looks for resources that a killed run created but did not save in state.
   *
   * @param creates runs a plan and returns its creates; it is called only if they are needed
   * @param cutShort whether the last apply that was to create something did not finish
   */
  default Leftovers leftovers(
      List<ResourceChange> state,
      Supplier<List<ResourceChange>> creates,
      boolean cutShort,
      StepContext context) {
    return Leftovers.NONE;
  }

  /**
   * The attributes, such as {@code force_destroy}, to set in a resource's state before its object's
   * deletion destroys it.
   *
   * @param isThrowaway whether nothing of the resource may be left, not even a snapshot
   */
  default Map<String, Object> removalSettings(ResourceChange resource, boolean isThrowaway) {
    return Map.of();
  }

  /**
   * Called for each resource that holds data, before its object's deletion destroys it.
   *
   * @throws dev.chandler.core.Failure if destroying the resource would lose data
   */
  default void checkEmpty(ResourceChange resource) {}
}
