package dev.chandler.reconciler.quota;

import dev.chandler.core.Failure;
import dev.chandler.manifests.ObjectKey;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the text of each {@link Tally} is kept. No tenant can write there. */
public interface TallyStore {
  /** A tally's text, and the version that a write must name to replace it. */
  record Stored(String text, String version) {}

  /** The key to subscribe to for the changes of a tally. */
  ObjectKey keyOf(Tally.Id id);

  Optional<Stored> read(Tally.Id id);

  /** The version of every tally. */
  Map<Tally.Id, String> versions();

  /**
   * Writes, if the stored version is still the expected one, and returns whether it was.
   *
   * @param text null to delete the tally
   * @param expected null if there must be no tally yet
   * @throws Failure if it is not known whether the write took effect
   */
  boolean replace(Tally.Id id, @Nullable String text, @Nullable String expected);
}
