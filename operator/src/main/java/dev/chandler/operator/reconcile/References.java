package dev.chandler.operator.reconcile;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Strings;
import dev.chandler.api.Account;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudObject;
import dev.chandler.api.Status;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.ledger.Ledgers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one object refers to. Reading it subscribes the object to its changes. */
final class References {
  private final ChandlerObject<?> object;
  private final String namespace;
  private final List<Reference> references;
  private final Watches.Reader reader;
  private final Ledgers ledgers;

  References(
      ChandlerObject<?> object,
      List<Reference> references,
      Watches.Reader reader,
      Ledgers ledgers) {
    this.object = object;
    this.namespace = ObjectKey.of(object).namespace();
    this.references = references;
    this.reader = reader;
    this.ledgers = ledgers;
  }

  /** Whether the Account is known not to admit the object's namespace. */
  boolean isShutOutOf(String accountName) {
    if (!(find(new Reference("Account", accountName)).orElse(null) instanceof Account account)) {
      return false;
    }
    var selector = account.getSpec().namespaces();
    return reader
        .namespace(namespace)
        .filter(it -> selector == null || !selector.matches(it.getMetadata().getLabels()))
        .isPresent();
  }

  /** What the object must still wait for, if anything. */
  Optional<String> awaited() {
    var waits = new ArrayList<String>();
    if (!namespace.isEmpty() && reader.namespace(namespace).isEmpty()) {
      waits.add("namespace " + namespace + " to be seen");
    }
    references.forEach(reference -> awaited(reference).ifPresent(waits::add));
    return waits.isEmpty()
        ? Optional.empty()
        : Optional.of("Waiting for " + String.join(", and for ", waits));
  }

  private Optional<String> awaited(Reference reference) {
    var target = find(reference).orElse(null);
    if (target == null) {
      return Optional.of(reference + ", which does not exist");
    }
    if (!target.status().is(Status.AVAILABLE)) {
      return Optional.of(reference + " to be Available");
    }
    // Something new should be built on the edit that came with it, such as a new name prefix.
    var settled = target.currently(Status.READY) || target.currently(Status.STALLED);
    return settled || object.status().name() != null
        ? Optional.empty()
        : Optional.of(reference + " to finish its change");
  }

  /** What each was last proven to be. It comes from Ledgers, since a tenant may write a status. */
  Map<Reference, Outputs> outputs() {
    return references.stream().collect(toMap(reference -> reference, this::outputs));
  }

  private Outputs outputs(Reference reference) {
    return find(reference)
        .map(
            target ->
                ledgers.open(
                    ObjectKey.of(target),
                    target instanceof CloudObject<?>
                        ? Strings.nullToEmpty(target.status().accountId())
                        : ""))
        .map(ledger -> ledger.entry().proven())
        .orElseThrow(() -> Failure.temporary(reference + " has not been proven yet"))
        .outputs();
  }

  private Optional<ChandlerObject<?>> find(Reference reference) {
    return reader.object(
        KindType.named(reference.kind()).orElseThrow(), namespace, reference.name());
  }
}
