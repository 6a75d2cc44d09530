package dev.chandler.operator.credentials;

import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;
import java.util.Optional;

/**
 * A holder of short-lived credentials, such as a Secret. It knows how to issue them and where to
 * store them.
 */
public interface CredentialsHolder {
  /**
   * Returns the terms on which credentials are issued. Existing credentials stay usable for as long
   * as the terms are equal.
   */
  Outputs terms();

  /** Returns the stored credentials, if they are intact and were issued on the current terms. */
  Optional<IssuedCredentials> held();

  /**
   * Requests new credentials.
   *
   * @throws dev.chandler.core.Failure if none are issued
   */
  TemporaryCredentials issue();

  /** Stores these credentials. Writes nothing if they are already stored. */
  void store(IssuedCredentials lease);

  /** Reports why credentials cannot be issued. Called once for each new reason. */
  void troubled(String why);
}
