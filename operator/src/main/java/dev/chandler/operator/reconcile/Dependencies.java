package dev.chandler.operator.reconcile;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Entry;
import dev.chandler.core.Failure;
import dev.chandler.core.Kind;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.ledger.Ledgers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The outputs of all that a spec refers to.
 *
 * <p>An object that grants access goes on without those that it cannot have, so that taking access
 * away never waits. It keeps what it had to a resource that is still its owner's, and loses the
 * rest.
 *
 * @param obstacle what is to be reported once the rest is done
 */
record Dependencies(Map<Reference, Outputs> outputs, Optional<Failure> obstacle) {
  static final Outputs WITHDRAWN = new Outputs(Map.of(Outputs.WITHDRAWN, true));

  /**
   * Looks the references up.
   *
   * @throws Failure if the object cannot go on without one
   */
  static <S> Dependencies of(
      Kind<S> kind, S spec, ChandlerObject<?> object, References references, Ledgers ledgers) {
    var all = kind.references(spec);
    var isNew = object.status().name() == null;
    var lacking =
        all.stream()
            .filter(
                it ->
                    references.refusal(it).isPresent() || references.awaited(it, isNew).isPresent())
            .toList();
    if (lacking.isEmpty()) {
      return new Dependencies(Maps.toMap(all, references::outputs), Optional.empty());
    }
    var accountId = object.status().accountId();
    var basis =
        accountId != null
                && kind.grantsAccess()
                && !lacking.contains(CloudAccount.of((CloudSpec) spec))
            ? ledgers.open(ObjectKey.of(object), accountId).entry().basis()
            : null;
    if (basis == null) {
      throw obstacle(
          lacking,
          references,
          isNew,
          object.status().is(Status.AVAILABLE)
              ? ". Until then the last spec that worked stays in force"
              : "");
    }
    return new Dependencies(
        Maps.toMap(
            all, it -> lacking.contains(it) ? last(it, basis, references) : references.outputs(it)),
        Optional.of(obstacle(lacking, references, isNew, ". The rest of this spec is in force")));
  }

  Dependencies with(Reference reference, Outputs other) {
    var all = new HashMap<>(outputs);
    all.put(reference, other);
    return new Dependencies(all, obstacle);
  }

  private static Outputs last(Reference reference, Entry.Basis basis, References references) {
    var last = basis.references().getOrDefault(reference.toString(), WITHDRAWN);
    var stillThere =
        last.text("accountId")
            .flatMap(account -> references.provenIn(account, reference))
            .isPresent();
    return stillThere && references.refusal(reference).isEmpty()
        ? references.shown(reference, last)
        : last.plus(WITHDRAWN);
  }

  private static Failure obstacle(
      List<Reference> lacking, References references, boolean isNew, String meanwhile) {
    return lacking.stream()
        .flatMap(it -> references.refusal(it).stream())
        .findFirst()
        .orElseGet(
            () ->
                Failure.awaiting(
                    lacking.stream()
                        .flatMap(it -> references.awaited(it, isNew).stream())
                        .collect(joining(", and for ", "Waiting for ", meanwhile))));
  }
}
