package dev.chandler.core;

import com.google.common.base.CaseFormat;

/** What a Ledger records about its object as a whole. The names are stored: never change one. */
public enum LedgerFact {
  /** Its resources were made before this Ledger, so one that is missing has been lost. */
  STATE_WAS_LOST,
  /** The settings that an adopted resource had, as JSON in the form of a spec. */
  ADOPTED_WITH,
  /** Its {@code deletionPolicy: Delete} may be a default that the API server wrote into it. */
  POLICY_MAY_BE_DEFAULT,
  /** The {@link Outputs#OVERLAP_OF} whose old pods have all gone. */
  ENDED_OVERLAP,
  /**
   * When its object was deleted, with its resources kept. It is cleared when an object takes them
   * up again.
   */
  RETAINED_AT,
  /**
   * Its password has not been seen to work yet, and the last proven one is dead. The value says
   * why.
   */
  PASSWORD_REPLACED,
  /**
   * How many approvals were used that this Ledger has no record of, since it was lost or restored.
   */
  FORGOTTEN_APPROVALS,
  /** Of an Account: the claim under which the Ledgers of its retained objects were last updated. */
  RETAINED_CLAIMED;

  String key() {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, name());
  }
}
