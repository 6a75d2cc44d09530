package dev.chandler.tofu;

import dev.chandler.core.Failure;

/** Says whether retrying can help with an error that a provider reported. */
@FunctionalInterface
public interface ErrorClassifier {
  /**
   * Classifies an error.
   *
   * @param justMade whether the stack's resources are so new that the cloud may not show them yet
   */
  Failure classify(String error, boolean justMade);
}
