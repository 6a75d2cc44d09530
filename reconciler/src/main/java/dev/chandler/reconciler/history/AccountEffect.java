package dev.chandler.reconciler.history;

import dev.chandler.api.Status;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import java.util.List;
import java.util.Map;

/**
 * Tells whether a change to an object's Account can have altered the object's plan. Every object
 * sees each edit of its Account, and most edits concern few of them.
 */
record AccountEffect(KindType<?, ?> kind, Ledger ledger) {
  /** True unless the object would have the very same steps with the Account as it was. */
  boolean isPossible(Reference account, LedgerEntry.Basis from, LedgerEntry.Basis to) {
    var before = from.outputsOf(account);
    // The Presets that an Account chooses are part of its revision, and act through the spec.
    if (!from.spec().equals(to.spec())
        && !before.text(Status.REVISION).equals(to.outputsOf(account).text(Status.REVISION))) {
      return true;
    }
    try {
      return !fingerprints(to, Map.of(account, before)).equals(fingerprints(to, Map.of()));
    } catch (RuntimeException cannotBeBuiltYet) {
      return true;
    }
  }

  private List<String> fingerprints(LedgerEntry.Basis basis, Map<Reference, Outputs> replaced) {
    return kind
        .blueprintFrom(basis, ledger, Outputs.NONE, replaced)
        .steps(ledger.entry())
        .entrySet()
        .stream()
        .map(it -> it.getKey().name() + "/" + it.getValue().fingerprint())
        .toList();
  }
}
