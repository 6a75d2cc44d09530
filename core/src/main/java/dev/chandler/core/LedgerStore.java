package dev.chandler.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where sealed Ledgers are kept. */
public interface LedgerStore {
  /** A sealed Ledger in Base64, and the version that a write must name to replace it. */
  record Stored(String sealed, String version) {}

  /** The failure that a write throws when someone else has written first. */
  static Failure conflict() {
    return Failure.temporary(
        "Someone else has written the Ledger, so Chandler is starting again from their version");
  }

  Optional<Stored> read(Address address);

  /**
   * Writes, if the stored version is still the expected one, and returns the new version.
   *
   * @param expected null if there must be no Ledger yet
   * @throws Failure if someone else has written
   */
  String write(Address address, String sealed, @Nullable String expected);

  /** Deletes, if the stored version is still the expected one. */
  void delete(Address address, String expected);
}
