package dev.chandler.reconciler;

import dev.chandler.core.Progress;
import dev.chandler.manifests.ObjectKey;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What becomes of a deleted object's resources. {@link RemovalRules} decides it, {@link Removal}
 * carries it out, and {@link RemovalPreview} shows it.
 */
sealed interface RemovalDecision {
  /** The status knows of no resource. Any that a Ledger does know of is retained. */
  record NothingMade() implements RemovalDecision {}

  /** A throwaway object has a Ledger and no resource, so only that Ledger must go. */
  record DropLedger() implements RemovalDecision {}

  /**
   * The resources are another object's, or are about to be.
   *
   * @param to empty if they have moved already
   */
  record Leave(Optional<ObjectKey> to) implements RemovalDecision {}

  /** The resources stay, and their Ledger records that. */
  record Retain(String why) implements RemovalDecision {}

  /** The resources stay, and their Ledger stays as it is. */
  record RetainUnrecorded(String why) implements RemovalDecision {}

  /** The object only reports. Its resources stay, without the access that Chandler has granted. */
  record Withdraw() implements RemovalDecision {}

  /**
   * Nothing may be done yet.
   *
   * @param until the end of the wait, as a clause that can follow "once"
   * @param then what is decided after that, if nothing else changes
   */
  record Wait(Progress progress, String until, Supplier<RemovalDecision> then)
      implements RemovalDecision {}

  /** The resources are destroyed, unless one of their steps refuses or the Guard holds that. */
  record Destroy(boolean isThrowaway) implements RemovalDecision {}
}
