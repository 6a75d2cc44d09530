package dev.chandler.core;

/**
 * The options of one reconcile, which do not come from the spec's desired state.
 *
 * @param recheck whether to plan and prove even the stages that have not changed
 * @param asked whether a person requested this reconcile, so that even work that is not retried
 *     automatically is tried again
 * @param approval the id of the one plan that may lose data; empty if none
 */
public record ReconcileOptions(boolean recheck, boolean asked, String approval, Adoption adoption) {
  public ReconcileOptions(boolean recheck, String approval, Adoption adoption) {
    this(recheck, false, approval, adoption);
  }
}
