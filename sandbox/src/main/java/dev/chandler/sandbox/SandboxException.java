package dev.chandler.sandbox;

/** A sandbox that will not start, or is not there. The message is for the user. */
public final class SandboxException extends RuntimeException {
  SandboxException(String message) {
    super(message);
  }
}
