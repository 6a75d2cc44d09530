package dev.chandler.sdk;

/** What is being done to an object. */
public enum Operation {
  CREATE,
  UPDATE,
  DELETE,
  /** An update that adds ephemeral containers to a pod, as {@code kubectl debug} does. */
  DEBUG;

  /**
   * The subresource that a {@link #DEBUG} goes to.
   *
   * @hidden
   */
  public static final String DEBUG_SUBRESOURCE = "ephemeralcontainers";

  /** The operation as an AdmissionReview spells it. */
  public String verb() {
    return (this == DEBUG ? UPDATE : this).name();
  }
}
