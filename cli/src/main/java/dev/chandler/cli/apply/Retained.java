package dev.chandler.cli.apply;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Strings;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.aws.state.StateBucket;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.ledger.ClusterLedgers;
import dev.chandler.reconciler.RecordedResources;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import dev.chandler.reconciler.ledger.Ledgers;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A cloud resource that was retained after its object was deleted. */
record Retained(
    String namespace, String kind, String name, String cloudName, String accountId, String state) {
  /**
   * Lists the retained resources. This reads Ledgers, which needs an administrator's permissions.
   */
  static List<Retained> list(KubernetesClient client, boolean allNamespaces) {
    var objects =
        AllKinds.OFFLINE.stream()
            .<ChandlerObject<?>>flatMap(
                kind ->
                    client.resources(kind.objectType()).inAnyNamespace().list().getItems().stream())
            .toList();
    var present =
        objects.stream()
            .map(it -> List.of(ObjectKey.of(it), Strings.nullToEmpty(it.status().accountId())))
            .collect(toSet());
    var inUse =
        objects.stream()
            .filter(it -> it.status().is(Status.AVAILABLE))
            .flatMap(it -> it.status().resources().stream())
            .collect(toSet());
    var ledgers = ClusterLedgers.asAdministrator(client);
    var kept =
        ledgers.list().stream()
            .filter(
                it ->
                    !it.address().cloudAccount().isEmpty()
                        && !present.contains(
                            List.of(key(it.address()), it.address().cloudAccount())))
            .sorted(Comparator.comparing(it -> key(it.address()).toString()))
            .map(it -> new Kept(it, read(it.address(), ledgers)))
            .toList();
    return kept.stream()
        .filter(
            it -> allNamespaces || it.listed().address().namespace().equals(client.getNamespace()))
        .filter(
            it ->
                it.resources()
                    .map(found -> found.any() && !hasChangedHands(found, inUse, kept))
                    .orElse(true))
        .map(Retained::of)
        .toList();
  }

  /**
   * A Ledger whose object no longer exists. {@code resources} is empty if the Ledger cannot be
   * read.
   */
  private record Kept(ClusterLedgerStore.Listed listed, Optional<RecordedResources> resources) {}

  /**
   * Whether another object has since adopted these resources, even if that object has been deleted
   * too.
   */
  private static boolean hasChangedHands(
      RecordedResources resources, Set<String> inUse, List<Kept> kept) {
    var ids = resources.ids();
    return !Collections.disjoint(ids, inUse)
        || kept.stream()
            .flatMap(it -> it.resources().stream())
            .anyMatch(
                other ->
                    other.entry().isAdopted()
                        && retainedAt(other.entry()).compareTo(retainedAt(resources.entry())) > 0
                        && !Collections.disjoint(ids, other.ids()));
  }

  private static String retainedAt(LedgerEntry entry) {
    return entry.recorded(LedgerFact.RETAINED_AT).orElse("");
  }

  private static Retained of(Kept kept) {
    var address = kept.listed().address();
    var place =
        kept.listed()
            .remote()
            .map(it -> "s3://" + StateBucket.at(it).bucket())
            .orElse("the cluster");
    return new Retained(
        address.namespace(),
        address.kind(),
        address.name(),
        kept.resources().map(RecordedResources::name).orElse("(state not readable)"),
        address.cloudAccount(),
        place);
  }

  private static Optional<RecordedResources> read(Address address, Ledgers ledgers) {
    try {
      return AllKinds.OFFLINE
          .named(address.kind())
          .map(kind -> new RecordedResources(kind, ledgers.open(address).entry()));
    } catch (Failure mayLackAwsCredentials) {
      return Optional.empty();
    }
  }

  private static ObjectKey key(Address address) {
    return new ObjectKey(address.kind(), address.namespace(), address.name());
  }

  @Override
  public String toString() {
    return "%s: %s in AWS account %s, with its state in %s"
        .formatted(new ObjectKey(kind, namespace, name), cloudName, accountId, state);
  }
}
