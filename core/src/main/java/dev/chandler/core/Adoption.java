package dev.chandler.core;

/** Whether a step should take over resources that were created outside Chandler. */
public enum Adoption {
  NOT_ASKED,
  /**
   * The spec asks for adoption, but the Account does not allow it. A resource that was adopted
   * earlier stays adopted.
   */
  FORBIDDEN,
  ALLOWED
}
