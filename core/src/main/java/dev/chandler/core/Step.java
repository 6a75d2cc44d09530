package dev.chandler.core;

import java.util.List;
import java.util.Optional;

/**
 * A piece of desired state in an outside system. Constructing a step does no I/O.
 *
 * <p>A step's methods report errors by throwing {@link Failure}.
 */
public interface Step {
  /**
   * A value that changes exactly when the desired state does. Apart from drift checks, a proven
   * step is not run again until its fingerprint changes.
   */
  String fingerprint();

  /** Whether a drift check plans this step even if no earlier stage had to change anything. */
  default boolean isCheckedForDrift() {
    return true;
  }

  /**
   * Whether removing this step goes through the Guard, because it can lose data in a way that a
   * deletion policy cannot foresee.
   */
  default boolean guardsRemoval() {
    return false;
  }

  /**
   * Checks that this step can be removed. Every step is checked before any is removed, so that a
   * removal does not stop half-way.
   *
   * @throws Failure if the removal would be refused
   */
  default void checkRemovable(StepContext context) {}

  /**
   * Whether this step's plans fail with {@link Reason#Standby} if another cluster owns the
   * resources.
   */
  default boolean seesOwner() {
    return false;
  }

  /**
   * Whether this step's proof tests the Secret's content. Such a proof runs even on a standby
   * cluster.
   */
  default boolean provesBinding() {
    return false;
  }

  /** What this step asks of other objects. The requests are made before the step runs. */
  default List<Request> requests() {
    return List.of();
  }

  /**
   * What keeps this step from running, such as a request that has not been granted. What the step
   * made earlier is left as it is meanwhile. A preview still plans the step.
   */
  default Optional<Progress> obstacle() {
    return Optional.empty();
  }

  /** Plans the change that would reach the desired state. Changes nothing. */
  Plan plan(StepContext context);

  /**
   * Plans only the withdrawal of access that this step has granted and no longer should. It is
   * applied when a stall keeps the step itself from being applied. Changes nothing.
   */
  default Plan planWithdrawal(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  /**
   * Plans only the part of {@link #plan} that decides who has access, and leaves every other
   * difference as it is. It is for a step that was applied, and has since only lost grants.
   */
  default Plan planAccess(StepContext context) {
    return onlyWithdraws() ? plan(context) : planWithdrawal(context);
  }

  /** Whether this step only reports what its object may not have, which other steps leave out. */
  default boolean onlyRefuses() {
    return false;
  }

  /** Whether each change that this step ever plans takes away access that Chandler granted. */
  default boolean onlyWithdraws() {
    return false;
  }

  /** Whether the Secret cannot work without the resource that an action names like this. */
  default boolean needs(String resource) {
    return false;
  }

  /**
   * What the step would ask another object to create, and finds missing. An object that only
   * reports asks nothing, so its plan would not show that.
   */
  default List<Action> missingElsewhere() {
    return List.of();
  }

  /** Plans the removal of everything that the step has created. Changes nothing. */
  Plan planRemoval(StepContext context);

  /** Checks once, without waiting, whether the applied change works. The result may add outputs. */
  Progress prove(StepContext context, Outputs outputs);
}
