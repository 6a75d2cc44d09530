package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.ledger.Home;
import dev.chandler.operator.ledger.Ledgers;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where an object's Ledger belongs.
 *
 * @param home empty if its Account keeps state in the cluster
 */
record Site(Address address, Optional<Home> home) {
  /**
   * The site that the object's Account now leads to.
   *
   * @param livesIn the AWS account in the object's status, if any
   */
  static Site of(
      ObjectKey key,
      Object spec,
      Map<Reference, Outputs> references,
      @Nullable String livesIn,
      Ledgers ledgers) {
    if (!(spec instanceof PlacedSpec cloud)) {
      return new Site(ledgers.address(key, ""), Optional.empty());
    }
    var account = requireNonNull(references.get(CloudAccount.of(cloud))).as(CloudAccount.class);
    // Following an Account to another AWS account would swap the object's data for an empty copy.
    if (livesIn != null && !livesIn.equals(account.accountId())) {
      throw Failure.permanent(
          Reason.AccountChanged,
          "This object lives in AWS account "
              + livesIn
              + ", and Account "
              + cloud.account()
              + " now leads to "
              + account.accountId(),
          "Point the Account back, and make a second Account for the other.");
    }
    return new Site(ledgers.address(key, account.accountId()), Home.of(account));
  }

  Ledger open(Ledgers ledgers) {
    return ledgers.open(address, home);
  }
}
