package dev.chandler.sandbox;

/** Thrown when a sandbox does not start or does not exist. The message is written for the user. */
public final class SandboxException extends RuntimeException {
  SandboxException(String message) {
    super(message);
  }
}
