package dev.chandler.core;

/**
 * A piece of desired state in an outside system. Making one does no I/O.
 *
 * <p>Its methods report trouble by throwing {@link Failure}.
 */
public interface Step {
  /** Changes exactly when the desired state does. A proven step is left alone until it changes. */
  String fingerprint();

  /** What it would take to reach the desired state. Changes nothing. */
  Plan plan(Job job);

  /** What it would take to remove all that the step has made. Changes nothing. */
  Plan planRemoval(Job job);

  /** Looks once, without waiting, at whether the effect works. May add outputs. */
  Progress prove(Job job, Outputs outputs);
}
