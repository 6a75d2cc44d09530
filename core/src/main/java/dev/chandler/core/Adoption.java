package dev.chandler.core;

/** Whether a step is to take over resources that someone else made. */
public enum Adoption {
  NOT_ASKED,
  /** Asked for, but not allowed. What has been adopted before stays so. */
  FORBIDDEN,
  ALLOWED
}
