package dev.chandler.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a step is given to work with.
 *
 * @param routine whether the step is only checking for drift, so that it should not delay other
 *     work
 */
public record StepContext(
    String stage,
    Ledger ledger,
    NameRegistry names,
    Backoff backoff,
    ReconcileOptions options,
    boolean routine) {
  public StepContext(
      String stage, Ledger ledger, NameRegistry names, Backoff backoff, ReconcileOptions options) {
    this(stage, ledger, names, backoff, options, false);
  }

  public Adoption adoption() {
    return options.adoption();
  }

  /**
   * This context with adoption turned off, for a step whose resources only support the adopted
   * resource.
   */
  public StepContext withoutAdoption() {
    return new StepContext(
        stage,
        ledger,
        names,
        backoff,
        new ReconcileOptions(
            options.recheck(), options.asked(), options.approval(), Adoption.NOT_ASKED),
        routine);
  }

  public StepContext asRoutine() {
    return new StepContext(stage, ledger, names, backoff, options, true);
  }

  /** The tenant that the work is for, so that workers can be shared fairly. */
  public String tenant() {
    return ledger.address().namespace();
  }

  /** Whether the object has never been proven, so that its resources are new and hold no data. */
  public boolean isNew() {
    return !ledger.entry().served();
  }

  /** Whether the object has had resources, even if its Ledger has been lost since. */
  public boolean hasHadResources() {
    return !isNew() || ledger.entry().recorded(LedgerFact.STATE_WAS_LOST).isPresent();
  }

  /**
   * The id that an approval of this change must name. The id changes each time an approval is
   * spent.
   */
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
