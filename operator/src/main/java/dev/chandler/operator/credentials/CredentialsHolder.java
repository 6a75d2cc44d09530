package dev.chandler.operator.credentials;

import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;
import java.util.Optional;

/** Something that holds short-lived credentials: where they come from, and where they go. */
public interface CredentialsHolder {
  /** Equal for as long as the same credentials will do. */
  Outputs terms();

  /** What it has now, if that is intact and was issued on these terms. */
  Optional<IssuedCredentials> held();

  /**
   * Asks for new ones.
   *
   * @throws dev.chandler.core.Failure if none are given
   */
  TemporaryCredentials issue();

  /** Makes it hold this lease. Writes nothing if it does. */
  void store(IssuedCredentials lease);

  /** Hears once of each new reason why none can be issued. */
  void troubled(String why);
}
