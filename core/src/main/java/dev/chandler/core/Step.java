package dev.chandler.core;

/**
 * A piece of desired state in an outside system. Making one does no I/O.
 *
 * <p>Its methods report trouble by throwing {@link Failure}.
 */
public interface Step {
  /** Changes exactly when the desired state does. A proven step is left alone until it changes. */
  String fingerprint();

  /**
   * Whether a drift check looks at it again even if no earlier stage has had to change anything.
   */
  default boolean isCheckedForDrift() {
    return true;
  }

  /** Whether its removal needs an approval to lose data, which a deletion policy cannot foresee. */
  default boolean guardsRemoval() {
    return false;
  }

  /**
   * Is asked of every step before a removal removes anything, so that none stops half-way.
   *
   * @throws Failure if it would be refused
   */
  default void checkRemovable(StepContext context) {}

  /** Whether its plans fail with {@link Reason#Standby} if another cluster owns the resources. */
  default boolean seesOwner() {
    return false;
  }

  /** Whether its proof tries the Secret's content, which even a cluster on standby must do. */
  default boolean provesBinding() {
    return false;
  }

  /** What it would take to reach the desired state. Changes nothing. */
  Plan plan(StepContext context);

  /** What it would take to remove all that the step has made. Changes nothing. */
  Plan planRemoval(StepContext context);

  /** Looks once, without waiting, at whether the effect works. May add outputs. */
  Progress prove(StepContext context, Outputs outputs);
}
