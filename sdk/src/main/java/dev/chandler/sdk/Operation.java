package dev.chandler.sdk;

/** The operation that a request performs on an object. */
public enum Operation {
  CREATE,
  UPDATE,
  DELETE,
  /** An update that adds ephemeral containers to a pod, as {@code kubectl debug} does. */
  DEBUG;

  /**
   * The subresource to which a {@link #DEBUG} request is sent.
   *
   * @hidden
   */
  public static final String DEBUG_SUBRESOURCE = "ephemeralcontainers";

  /** The operation as an AdmissionReview spells it. */
  public String verb() {
    return (this == DEBUG ? UPDATE : this).name();
  }
}
