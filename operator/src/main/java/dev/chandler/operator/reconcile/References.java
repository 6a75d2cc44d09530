package dev.chandler.operator.reconcile;

import com.google.common.base.Strings;
import dev.chandler.api.Account;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Entry;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.ledger.Ledgers;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What one object refers to. Reading it subscribes the object to its changes. */
final class References {
  private final String namespace;
  private final Watches.Reader reader;
  private final Ledgers ledgers;

  References(String namespace, Watches.Reader reader, Ledgers ledgers) {
    this.namespace = namespace;
    this.reader = reader;
    this.ledgers = ledgers;
  }

  /** What the namespace may do in a spec's Account, if both are known. */
  Optional<Tenancy> tenancy(CloudSpec spec) {
    return reader.namespace(namespace).flatMap(it -> tenancy(spec, it.getMetadata().getLabels()));
  }

  Optional<Tenancy> tenancy(CloudSpec spec, Map<String, String> labels) {
    return find(CloudAccount.of(spec))
        .map(Account.class::cast)
        .map(account -> new Tenancy(account, namespace, labels));
  }

  /**
   * What must still be waited for, if anything.
   *
   * @param isNew whether the referrer has nothing in the cloud yet
   */
  Optional<String> awaited(List<Reference> references, boolean isNew) {
    var waits =
        references.stream().flatMap(reference -> awaited(reference, isNew).stream()).toList();
    return waits.isEmpty()
        ? Optional.empty()
        : Optional.of("Waiting for " + String.join(", and for ", waits));
  }

  private Optional<String> awaited(Reference reference, boolean isNew) {
    var target = find(reference).orElse(null);
    if (target == null) {
      return Optional.of(reference + ", which does not exist");
    }
    if (!target.status().is(Status.AVAILABLE)) {
      return Optional.of(reference + " to be Available");
    }
    if (isNew && target.isMarkedForDeletion()) {
      return Optional.of(reference + ", which is being deleted");
    }
    // Something new should be built on the edit that came with it, such as a new name prefix.
    var busy =
        !Objects.equals(target.status().observedGeneration(), target.getMetadata().getGeneration())
            || target.status().is(Status.RECONCILING);
    return isNew && busy ? Optional.of(reference + " to finish its change") : Optional.empty();
  }

  /**
   * What it was last proven to be. This comes from its Ledger, since a tenant may write a status.
   */
  Optional<Outputs> proven(Reference reference) {
    return find(reference)
        .map(
            target ->
                ledgers.address(
                    ObjectKey.of(target),
                    target instanceof CloudObject<?>
                        ? Strings.nullToEmpty(target.status().accountId())
                        : ""))
        .map(address -> ledgers.open(address).entry().proven())
        .map(Entry.Proven::outputs);
  }

  Outputs outputs(Reference reference) {
    return proven(reference)
        .orElseThrow(
            () -> Failure.temporary(reference + " is missing, or has not been proven yet"));
  }

  Optional<ChandlerObject<?>> find(Reference reference) {
    return reader.object(
        KindType.named(reference.kind()).orElseThrow(), namespace, reference.name());
  }
}
