package dev.chandler.reconciler;

import dev.chandler.api.Annotations;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Quota;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.manifests.quota.Caps;
import dev.chandler.manifests.quota.Usage;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import dev.chandler.reconciler.quota.Tally;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * The caps on one kind in one namespace, and their tally. Nothing keeps a tally while there is no
 * cap, so it is counted again from the Ledgers whenever the Account or the namespace has changed.
 *
 * @param countedFor identifies the Account and the namespace as they are now
 */
record NamespaceQuota<S>(
    KindType<S, ?> kind,
    Caps caps,
    String cloudAccount,
    String countedFor,
    Environment environment) {
  /** How long a tally can miss what was done behind the operator's back, such as a restore. */
  static final Duration RECOUNT = Duration.ofHours(1);

  private record AccountOutputs(List<Quota> quotas) {}

  /** The quota for a spec. Empty if its totals have no cap, which takes no I/O to find out. */
  static <S> Optional<NamespaceQuota<S>> of(
      KindType<S, ?> kind,
      S spec,
      String namespace,
      Map<Reference, Outputs> references,
      ClusterObjects cluster,
      ClusterReader reader,
      Environment environment) {
    if (!(spec instanceof CloudSpec cloud)) {
      return Optional.empty();
    }
    var reference = ReferenceResolver.accountOf(cloud);
    var outputs = references.getOrDefault(reference, Outputs.NONE);
    if (!outputs.values().containsKey("quotas")) {
      return Optional.empty();
    }
    var quotas = outputs.as(AccountOutputs.class).quotas();
    var caps =
        Caps.of(cloud.account(), quotas, namespace, kind.name(), cluster.selection().orElseThrow());
    if (caps.isEmpty()) {
      return Optional.empty();
    }
    var account = cluster.find(reference).orElseThrow();
    var countedFor =
        Arrays.asList(
            caps,
            account.getMetadata().getUid(),
            account.getMetadata().getGeneration(),
            account.annotation(Annotations.TAKEOVER),
            reader
                .namespace(namespace)
                .map(it -> it.getMetadata().getResourceVersion())
                .orElse(""));
    return Optional.of(
        new NamespaceQuota<>(
            kind, caps, LedgerLocation.accountId(outputs), Json.digest(countedFor), environment));
  }

  Tally.Id id() {
    return new Tally.Id(caps.account(), caps.namespace(), caps.kind());
  }

  /** The tally as it is now. This writes nothing. */
  Tally read() {
    return current(stored());
  }

  /** The tally as it was last written, which may be due for a recount. This costs one read. */
  Tally stored() {
    return environment.tallies().read(id());
  }

  /** The same, for an object that asks for no room. This seldom costs a read. */
  Tally recent() {
    return environment.tallies().readRecent(id());
  }

  /** Edits the tally, after a recount if one is due. This waits for any other edit or recount. */
  Tally update(UnaryOperator<Tally> edit) {
    return environment.tallies().update(id(), it -> edit.apply(current(it)));
  }

  /** The same, but empty in place of a wait. */
  Optional<Tally> updateUnlessBusy(UnaryOperator<Tally> edit) {
    return environment.tallies().updateUnlessBusy(id(), it -> edit.apply(current(it)));
  }

  boolean isCurrent(Tally tally) {
    return tally.countedFor().equals(countedFor) && now() < tally.countedAt() + RECOUNT.toSeconds();
  }

  private long now() {
    return environment.clock().instant().getEpochSecond();
  }

  private Tally current(Tally tally) {
    if (isCurrent(tally)) {
      return tally;
    }
    // While one Ledger cannot be read, each object's attempt would otherwise read all the others.
    environment.tallies().unreadable(id()).ifPresent(it -> counted(it, tally.shareOf(it).usage()));
    var names = new TreeSet<>(tally.shares().keySet());
    environment.ledgers().list(caps.namespace()).stream()
        .map(ClusterLedgerStore.Listed::address)
        .filter(it -> it.equals(addressOf(it.name())))
        .forEach(it -> names.add(it.name()));
    var shares = new HashMap<String, Tally.Share>();
    for (var name : names) {
      var last = tally.shareOf(name);
      var usage = counted(name, last.usage());
      if (!usage.equals(Usage.NONE)) {
        shares.put(name, new Tally.Share(usage, last.reservedBy()));
      }
    }
    return new Tally(countedFor, now(), shares);
  }

  /** An object that exists keeps what it has reserved, since it may be making that right now. */
  private Usage counted(String name, Usage reserved) {
    try {
      var recorded = recorded(name);
      if (recorded.covers(reserved)) {
        return recorded;
      }
      // Read the Ledger again, since the object may have made and retained something meanwhile.
      return mayUseReservation(name) ? recorded.max(reserved) : recorded(name);
    } catch (Failure unreadable) {
      if (unreadable.isTemporary()) {
        environment.tallies().noteUnreadable(id(), name);
        throw unreadable;
      }
      return reserved.max(caps.ofOneObject());
    }
  }

  private Usage recorded(String name) {
    var ledger = environment.ledgers().open(addressOf(name));
    return ledger.entry().belongsTo(caps.account())
        ? new RunningSpecs<>(kind, ledger, Map.of()).usage(caps)
        : Usage.NONE;
  }

  /** An object that has given its resource away makes nothing, unless it is taking that back. */
  private boolean mayUseReservation(String name) {
    return environment
        .api()
        .fetch(kind, keyOf(name))
        .map(it -> new MoveIntent(it.object()))
        .filter(
            it ->
                (it.from().isPresent() && it.to().isEmpty())
                    || !new MoveRecord(environment.ledgers().open(addressOf(name)).entry())
                        .hasLeft())
        .isPresent();
  }

  private ObjectKey keyOf(String name) {
    return new ObjectKey(kind.name(), caps.namespace(), name);
  }

  private Address addressOf(String name) {
    return environment.ledgers().address(keyOf(name), cloudAccount);
  }
}
