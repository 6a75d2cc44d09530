package dev.chandler.core;

import com.google.common.base.CaseFormat;

/**
 * The facts that a Ledger records about its object as a whole. The constants' names are stored, so
 * never rename one.
 */
public enum LedgerFact {
  /**
   * The object's resources are older than this Ledger. So a missing resource has been lost, and is
   * not just waiting to be created.
   */
  STATE_WAS_LOST,
  /** The settings that an adopted resource had, as JSON in the form of a spec. */
  ADOPTED_WITH,
  /** The object's {@link MoveRecord.Offer}, as JSON. */
  OFFERED,
  /** The {@link MoveRecord.Incoming} move, as JSON. */
  INCOMING,
  /** The address to which the Ledger's content is being copied. */
  MOVING_TO,
  /** The address to which the Ledger's content has moved. */
  MOVED_TO,
  /** When the resources of an object that has moved were first seen to have its new address. */
  MARKED_AT,
  /** The key of the request that is purging or forgetting the record, as JSON. */
  CLEANED_BY,
  /** The object's {@code deletionPolicy: Delete} may be a default that the API server filled in. */
  POLICY_MAY_BE_DEFAULT,
  /** The value of {@link Outputs#OVERLAP_OF} for which all old pods have been deleted. */
  ENDED_OVERLAP,
  /**
   * When the object was deleted and its resources were retained, or empty if that time is not
   * known. It is cleared when an object uses them again.
   */
  RETAINED_AT,
  /**
   * The Ledger's password has not been seen to work yet, and the last proven password no longer
   * works. The value says why.
   */
  PASSWORD_REPLACED,
  /**
   * How many used approvals this Ledger has no other record of, because it was lost or restored
   * from a backup.
   */
  FORGOTTEN_APPROVALS,
  /**
   * For a template: its pins as JSON, if its status has listed others than this Ledger does,
   * because the Ledger was lost or restored from a backup.
   */
  FORGOTTEN_PINS,
  /**
   * For an Account: the cluster claim under which the Ledgers of its retained objects were last
   * updated.
   */
  RETAINED_CLAIMED,

  /**
   * The outputs, as JSON, that maintenance has used in place of the basis's for the objects of
   * other namespaces that have withdrawn access.
   */
  WITHDRAWALS,
  /**
   * The access lists, as JSON, that maintenance has used in place of the basis's, and whether its
   * withdrawal has been carried out.
   */
  NARROWED,

  /**
   * The resource that a person has let the object bind without adopting it. It is cleared when
   * Chandler first writes for the object.
   */
  BOUND,
  /** A digest of all that the last {@link Survey} depended on, if that survey passed. */
  SURVEYED,
  /**
   * The object's resources are throwaway. This is recorded before the first of them is created, and
   * never later. The value is the number of approvals that earlier objects of the name had used.
   */
  THROWAWAY,
  /** The warning, as JSON, that has been given of a throwaway object's deletion by its ttl. */
  EXPIRY_WARNING,
  /** The {@link ReceivedRequest}s that others have made of the object, as JSON. */
  REQUESTS_RECEIVED;

  String key() {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, name());
  }
}
