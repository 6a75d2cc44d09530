package dev.chandler.core;

/**
 * What people have asked of one pass, beyond the spec.
 *
 * @param recheck whether to plan and prove even the stages that have not changed
 * @param asked whether a person wants even that tried again which is not retried by itself
 * @param approval the id of the one plan that may lose data; empty if none
 */
public record ReconcileOptions(boolean recheck, boolean asked, String approval, Adoption adoption) {
  public ReconcileOptions(boolean recheck, String approval, Adoption adoption) {
    this(recheck, false, approval, adoption);
  }
}
