package dev.chandler.sdk;

/**
 * What happens to a request when a mutation throws or times out, or when the module cannot be
 * reached. A validation that throws or times out always denies the request.
 */
public enum OnError {
  /** The request is denied. The webhook's failure policy is {@code Fail}. */
  REJECT,
  /**
   * The request continues, with a warning and an audit annotation. The webhook's failure policy is
   * {@code Ignore}.
   */
  AUDIT,
  /** The request continues, with a warning. The webhook's failure policy is {@code Ignore}. */
  IGNORE
}
