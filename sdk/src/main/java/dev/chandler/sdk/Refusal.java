package dev.chandler.sdk;

/**
 * An exception that a callback throws to deny a request. The sender of the request sees the
 * message.
 */
public final class Refusal extends RuntimeException {
  /** Creates a refusal. The message should say how to fix the object. */
  public Refusal(String message) {
    super(message, null, false, false);
  }
}
