package dev.chandler.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a step is given to work with.
 *
 * @param routine whether it only looks for drift, so that no other work should wait for it
 */
public record Job(
    String stage, Ledger ledger, Tools tools, Patience patience, Orders orders, boolean routine) {
  public Job(String stage, Ledger ledger, Tools tools, Patience patience, Orders orders) {
    this(stage, ledger, tools, patience, orders, false);
  }

  public Adoption adoption() {
    return orders.adoption();
  }

  /** For a step whose resources serve what is adopted, and are not that. */
  public Job withoutAdoption() {
    return new Job(
        stage,
        ledger,
        tools,
        patience,
        new Orders(orders.recheck(), orders.asked(), orders.approval(), Adoption.NOT_ASKED),
        routine);
  }

  public Job asRoutine() {
    return new Job(stage, ledger, tools, patience, orders, true);
  }

  /** Who the work is for, so that workers can be shared fairly. */
  public String tenant() {
    return ledger.address().namespace();
  }

  /** Whether the object has never yet been proven, so that what it has made is new and empty. */
  public boolean isNew() {
    return !ledger.entry().served();
  }

  /** Whether the object has had resources, even if its Ledger has been lost since. */
  public boolean hasHadResources() {
    return !isNew() || ledger.entry().recorded(Fact.STATE_WAS_LOST).isPresent();
  }

  /** The id that an approval of this change must name. It changes once one has been spent. */
  public String approvalFor(Change change) {
    return new Guard(this, "").identify(change).id();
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
