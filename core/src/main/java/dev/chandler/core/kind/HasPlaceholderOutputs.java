package dev.chandler.core.kind;

import dev.chandler.core.Outputs;

/** A kind whose dependents can be planned before it has been created. */
public interface HasPlaceholderOutputs<S> extends Kind<S> {
  /** The outputs that a dependent's plan assumes until the object exists. */
  Outputs placeholderOutputs();
}
