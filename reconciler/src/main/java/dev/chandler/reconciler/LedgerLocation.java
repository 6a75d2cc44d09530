package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.RemoteLocation;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where an object's Ledger belongs.
 *
 * @param remote empty if its Account keeps Ledgers in the cluster
 */
record LedgerLocation(Ledgers ledgers, Address address, Optional<RemoteLocation> remote) {
  /**
   * The location that the object's Account points to now.
   *
   * @param livesIn the cloud account in the object's status, if any
   * @throws Failure if the Account now points to another cloud account
   */
  static LedgerLocation of(
      Ledgers ledgers,
      ObjectKey key,
      Object spec,
      Map<Reference, Outputs> references,
      @Nullable String livesIn) {
    if (!(spec instanceof PlacedSpec placed)) {
      return in(ledgers, key, "", Optional.empty());
    }
    var account = requireNonNull(references.get(ReferenceResolver.accountOf(placed)));
    var accountId = accountId(account);
    // Following the Account would replace the object's resource with an empty one.
    if (livesIn != null && !livesIn.equals(accountId)) {
      throw Failure.permanent(
          Reason.AccountChanged,
          "This object lives in AWS account "
              + livesIn
              + ", and Account "
              + placed.account()
              + " now leads to "
              + accountId,
          "Undo that change to the Account, and create a second Account for the other AWS account.");
    }
    return in(ledgers, key, accountId, Optional.of(account));
  }

  /**
   * The location in a given cloud account.
   *
   * @param account the outputs of the object's Account, if it points to that cloud account
   */
  static LedgerLocation in(
      Ledgers ledgers, ObjectKey key, String accountId, Optional<Outputs> account) {
    return new LedgerLocation(
        ledgers, ledgers.address(key, accountId), account.flatMap(ledgers::remoteOf));
  }

  static String accountId(Outputs account) {
    return account.text("accountId").orElseThrow();
  }

  Ledger open() {
    return ledgers.open(address, remote);
  }

  Ledgers.Storage register(Ownership ownership) {
    return ledgers.register(address, remote, ownership.claim().isPresent());
  }
}
