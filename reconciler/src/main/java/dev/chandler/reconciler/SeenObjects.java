package dev.chandler.reconciler;

import com.google.common.base.Suppliers;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.core.Address;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one referrer has read of the cluster. Reading an object subscribes to its changes.
 *
 * <p>Each object, each Ledger and the namespace are read once and then stay fixed. Otherwise one
 * part of a reconcile could keep the credentials that an Account allowed, while a later part
 * reported that the Account refuses them.
 */
final class SeenObjects {
  private final Kinds kinds;
  private final ClusterReader reader;
  private final Ledgers ledgers;
  private final Supplier<Optional<ObjectMeta>> metadata;
  private final Map<ObjectKey, Optional<ChandlerObject<?>>> objects = new ConcurrentHashMap<>();
  private final Map<Address, LedgerEntry> entries = new ConcurrentHashMap<>();

  private Optional<ObjectMeta> assumedMetadata = Optional.empty();

  SeenObjects(String namespace, ClusterReader reader, Environment environment) {
    this.kinds = environment.kinds();
    this.reader = reader;
    this.ledgers = environment.ledgers();
    this.metadata =
        Suppliers.memoize(() -> reader.namespace(namespace).map(it -> it.getMetadata()));
  }

  void assumeLabels(Map<String, String> labels) {
    assumedMetadata = Optional.of(new ObjectMetaBuilder().withLabels(labels).build());
  }

  void assume(ChandlerObject<?> object, Ledger ledger) {
    objects.put(ObjectKey.of(object), Optional.of(object));
    entries.put(ledger.address(), ledger.entry());
  }

  Optional<ChandlerObject<?>> find(ObjectKey key) {
    return kinds
        .named(key.kind())
        .flatMap(
            kind ->
                objects.computeIfAbsent(
                    key, _ -> reader.object(kind, key.namespace(), key.name())));
  }

  LedgerEntry entry(String cloudAccount, ObjectKey key) {
    return entry(ledgers.address(key, cloudAccount));
  }

  LedgerEntry entry(Address address) {
    return entries.computeIfAbsent(address, it -> ledgers.open(it).entry());
  }

  Optional<LedgerEntry.Namespace> namespace() {
    return metadata
        .get()
        .map(it -> new LedgerEntry.Namespace(it.getUid(), it.getCreationTimestamp()));
  }

  /** The namespace's metadata, or only the labels that a preview has assumed for it. */
  Optional<ObjectMeta> labelledNamespace() {
    return assumedMetadata.or(metadata);
  }

  Optional<Predicate<@Nullable NamespaceSelector>> selection() {
    return labelledNamespace()
        .map(ObjectMeta::getLabels)
        .map(labels -> selector -> selector != null && selector.matches(labels));
  }
}
