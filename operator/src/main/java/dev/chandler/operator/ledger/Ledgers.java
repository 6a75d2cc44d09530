package dev.chandler.operator.ledger;

import dev.chandler.core.Address;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.LedgerStore;
import dev.chandler.operator.cluster.ObjectKey;

/** Opens the Ledgers of one installation. */
public record Ledgers(String installation, LedgerStore store, LedgerKey key) {
  /**
   * Reads an object's Ledger afresh.
   *
   * @param cloudAccount empty for an object that lives in none
   */
  public Ledger open(ObjectKey object, String cloudAccount) {
    return new Ledger(
        new Address(installation, cloudAccount, object.namespace(), object.kind(), object.name()),
        store,
        key);
  }
}
