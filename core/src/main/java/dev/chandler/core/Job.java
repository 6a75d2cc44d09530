package dev.chandler.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a step is given to work with. */
public record Job(String stage, Ledger ledger, Tools tools, Patience patience, Adoption adoption) {
  /** Who the work is for, so that workers can be shared fairly. */
  public String tenant() {
    return ledger.address().namespace();
  }

  /** Whether the object has never yet been proven, so that what it has made is new and empty. */
  public boolean isNew() {
    return !ledger.entry().served();
  }

  /** What this stage's step has stored. */
  public Optional<String> stored(String name) {
    return ledger.entry().stored(stage, name);
  }

  /** Stores a value durably before returning. Null removes it. */
  public void store(String name, @Nullable String value) {
    ledger.update(entry -> entry.withStored(stage, name, value));
  }
}
