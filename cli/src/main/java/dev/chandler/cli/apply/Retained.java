package dev.chandler.cli.apply;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Strings;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.Entry;
import dev.chandler.core.Fact;
import dev.chandler.core.Failure;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.ledger.Ledgers;
import dev.chandler.operator.ledger.SecretStore;
import dev.chandler.operator.reconcile.Holdings;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What is kept in the cloud for an object that has gone. */
record Retained(
    String namespace, String kind, String name, String cloudName, String accountId, String state) {
  /** It reads Ledgers, which takes an administrator's rights. */
  static List<Retained> list(KubernetesClient client, boolean allNamespaces) {
    var objects =
        KindType.ALL.stream()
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
    var ledgers = Ledgers.asAdministrator(client);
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
                it.entry()
                    .map(entry -> Holdings.any(entry) && !hasChangedHands(entry, inUse, kept))
                    .orElse(true))
        .map(Retained::of)
        .toList();
  }

  /** A Ledger with no object. Its entry is empty if it cannot be read. */
  private record Kept(SecretStore.Listed listed, Optional<Entry> entry) {}

  /** Whether another object has since adopted its resources, even one that has gone again. */
  private static boolean hasChangedHands(Entry entry, Set<String> inUse, List<Kept> kept) {
    var arns = Holdings.arns(entry);
    return !Collections.disjoint(arns, inUse)
        || kept.stream()
            .flatMap(it -> it.entry().stream())
            .anyMatch(
                other ->
                    Holdings.isAdopted(other)
                        && retainedAt(other).compareTo(retainedAt(entry)) > 0
                        && !Collections.disjoint(arns, Holdings.arns(other)));
  }

  private static String retainedAt(Entry entry) {
    return entry.recorded(Fact.RETAINED_AT).orElse("");
  }

  private static Retained of(Kept kept) {
    var address = kept.listed().address();
    var place = kept.listed().home().map(home -> "s3://" + home.bucket()).orElse("the cluster");
    return new Retained(
        address.namespace(),
        address.kind(),
        address.name(),
        kept.entry().map(Holdings::name).orElse("(state not readable)"),
        address.cloudAccount(),
        place);
  }

  private static Optional<Entry> read(Address address, Ledgers ledgers) {
    try {
      return Optional.of(ledgers.open(address).entry());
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
