package dev.chandler.reconciler.quota;

import static java.util.stream.Collectors.toMap;

import dev.chandler.api.ChandlerObject;
import dev.chandler.manifests.quota.Caps;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the tallies whose namespace or cap has gone, which no reconcile would touch again. If
 * either comes back, the tally is counted again from the Ledgers.
 *
 * @param accounts all of them, and not from a cache, which could lack a new cap
 * @param namespaces the same
 */
public record TallyExpiry(
    TallyStore store,
    Supplier<List<? extends ChandlerObject<?>>> accounts,
    Supplier<List<Namespace>> namespaces) {
  public void sweep() {
    // The versions are read first, so that a tally which is used after the checks is not deleted.
    var versions = store.versions();
    if (versions.isEmpty()) {
      return;
    }
    Map<String, ChandlerObject<?>> allAccounts = byName(accounts.get());
    Map<String, Namespace> allNamespaces = byName(namespaces.get());
    versions.forEach(
        (id, version) -> {
          if (!isCapped(id, allAccounts.get(id.account()), allNamespaces.get(id.namespace()))) {
            var _ = store.replace(id, null, version);
          }
        });
  }

  /** An Account whose spec cannot be read may have any cap. */
  private static boolean isCapped(
      Tally.Id id, @Nullable ChandlerObject<?> account, @Nullable Namespace namespace) {
    if (account == null || namespace == null) {
      return false;
    }
    var labels = namespace.getMetadata().getLabels();
    return account.getSpec() == null
        || Caps.areSetOn(id.kind(), account.getSpec(), it -> it.matches(labels));
  }

  private static <T extends HasMetadata> Map<String, T> byName(List<? extends T> objects) {
    return objects.stream().collect(toMap(it -> it.getMetadata().getName(), it -> it));
  }
}
