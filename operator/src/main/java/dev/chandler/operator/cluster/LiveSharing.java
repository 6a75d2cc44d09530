package dev.chandler.operator.cluster;

import static java.util.stream.Collectors.toSet;

import dev.chandler.api.SharedSpec;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Address;
import dev.chandler.core.LedgerEntry;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import dev.chandler.reconciler.ledger.Ledgers;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What steps inside a database server read from the cluster, when they run. */
public record LiveSharing(KubernetesClient client, Ledgers ledgers) implements SqlServers.Cluster {
  @Override
  public LedgerEntry ledger(Address object) {
    return ledgers.present(object).entry();
  }

  @Override
  public Address follow(Address former) {
    return ledgers.follow(former);
  }

  @Override
  public List<Address> addresses() {
    return ledgers.list().stream().map(ClusterLedgerStore.Listed::address).toList();
  }

  /** It asks the API server, since a cache that is behind would lock out a new tenant. */
  @Override
  public Predicate<String> sharing(Address object) {
    var selector =
        new DirectLookup(client)
            .object(AllKinds.OFFLINE.get(object.kind()), object.namespace(), object.name())
            .map(
                it -> it.getSpec() instanceof SharedSpec shared ? shared.sharedNamespaces() : null);
    return selector
            .map(
                it ->
                    client.namespaces().list().getItems().stream()
                        .map(Namespace::getMetadata)
                        .filter(namespace -> it.matches(namespace.getLabels()))
                        .map(ObjectMeta::getName)
                        .collect(toSet()))
            .orElse(Set.of())
        ::contains;
  }
}
