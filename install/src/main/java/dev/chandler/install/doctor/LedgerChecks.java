package dev.chandler.install.doctor;

import dev.chandler.api.Account;
import dev.chandler.api.Api;
import dev.chandler.aws.state.StateBucket;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.ledger.ClusterLedgers;
import dev.chandler.operator.ledger.InstallationSecrets;
import dev.chandler.operator.ledger.SecretLedgerStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks that the Ledger key exists and opens the Ledgers. None of their content is shown. */
record LedgerChecks(KubernetesClient client) {
  /**
   * Returns the AWS principal that the operator recorded for itself in an Account's Ledger, if the
   * caller can read that Ledger.
   */
  Optional<String> principalOf(Account account) {
    try {
      var ledgers = ClusterLedgers.asAdministrator(client);
      var key = new ObjectKey("Account", "", account.getMetadata().getName());
      return Optional.ofNullable(ledgers.open(key, "").entry().proven())
          .map(LedgerEntry.Proven::outputs)
          .flatMap(it -> it.text("principal"));
    } catch (Failure | KubernetesClientException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /**
   * Opens each Ledger that the caller can reach.
   *
   * @param only the Accounts that were named, if any were
   * @param readable the state buckets that the caller can read
   */
  List<Finding> findings(Optional<List<Account>> only, Set<String> readable) {
    var key = new Check("ledger-key", "Secret chandler-ledger-key");
    var findings = new ArrayList<>(key.inCluster(() -> List.of(key(key))));
    var check = new Check("ledgers", "Namespace " + Api.NAMESPACE);
    findings.addAll(
        findings.getFirst().verdict() == Finding.Verdict.PASSED
            ? check.inCluster(() -> ledgers(check, only, readable))
            : List.of(check.notChecked("their key could not be read", "Fix that first.")));
    return findings;
  }

  private Finding key(Check check) {
    try {
      return check.passed(
          "is there, for the installation " + InstallationSecrets.read(client).name());
    } catch (Failure e) {
      return check.failed(e.message(), fixOf(e));
    } catch (IllegalArgumentException e) {
      return check.failed("does not hold a key of 32 bytes in Base64", "Restore it from a backup.");
    }
  }

  private List<Finding> ledgers(Check check, Optional<List<Account>> only, Set<String> readable) {
    var ledgers = ClusterLedgers.asAdministrator(client);
    var opened = 0;
    var outOfReach = new ArrayList<String>();
    var broken = new LinkedHashMap<Trouble, List<String>>();
    for (var listed : new SecretLedgerStore(client, Api.NAMESPACE).list()) {
      var address = listed.address();
      if (only.filter(all -> all.stream().noneMatch(it -> owns(it, address))).isPresent()) {
        continue;
      }
      if (listed
          .remote()
          .map(StateBucket::at)
          .filter(it -> !readable.contains(it.bucket()))
          .isPresent()) {
        outOfReach.add(address.path());
        continue;
      }
      try {
        ledgers.open(address);
        opened++;
      } catch (Failure e) {
        broken
            .computeIfAbsent(
                new Trouble(e.message(), fixOf(e), e.isTemporary()), _ -> new ArrayList<>())
            .add(address.path());
      } catch (IllegalArgumentException e) {
        broken.computeIfAbsent(Trouble.GARBLED, _ -> new ArrayList<>()).add(address.path());
      }
    }
    var findings = new ArrayList<Finding>();
    if (opened > 0 || (broken.isEmpty() && outOfReach.isEmpty())) {
      findings.add(check.passed(opened + " opened with that key"));
    }
    broken.forEach((trouble, paths) -> findings.add(trouble.finding(check, paths)));
    if (!outOfReach.isEmpty()) {
      findings.add(
          check.notChecked(
              "these are in a bucket that you cannot read as the operator does: "
                  + ShortList.of(outOfReach),
              "Run this with AWS credentials that may assume their Account's role."));
    }
    return findings;
  }

  /**
   * Why a Ledger did not open. {@code unread} means that the read itself failed, which says nothing
   * about the Ledger.
   */
  private record Trouble(String cause, String fix, boolean unread) {
    static final Trouble GARBLED =
        new Trouble("The Ledger is damaged", "Restore it from a backup.", false);

    Finding finding(Check check, List<String> paths) {
      var said = cause + ": " + ShortList.of(paths);
      return unread
          ? check.notChecked(said, "Fix that, and run this again.")
          : check.failed(said, fix);
    }
  }

  private static boolean owns(Account account, Address address) {
    return address.kind().equals("Account")
        ? address.name().equals(account.getMetadata().getName())
        : address.cloudAccount().equals(account.status().accountId());
  }

  private static String fixOf(Failure failure) {
    return failure.advice().substring(failure.message().length()).replaceFirst("^[. ]+", "");
  }
}
