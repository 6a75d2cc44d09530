package dev.chandler.reconciler;

import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Movable;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps an object with the {@linkplain Movable#hosts hosts} that it has. The API server cannot do
 * that, since only the Ledgers show whether two names lead to one resource.
 */
record Hosts<S>(KindType<S, ?> kind, Environment environment) {
  Map<String, Reference> of(S spec) {
    return kind.logic() instanceof Movable<S> logic ? logic.hosts(spec) : Map.of();
  }

  /**
   * Checks an edit of an object that has a resource.
   *
   * @throws Failure if the spec names another host than the Ledger does
   */
  void check(S spec, Supplier<Optional<Ledger>> own) {
    var wanted = of(spec);
    var ledger = wanted.isEmpty() ? null : own.get().orElse(null);
    var basis = ledger == null ? null : ledger.entry().basis();
    if (ledger == null || basis == null) {
      return;
    }
    var ledgers = environment.ledgers();
    var namespace = ledger.address().namespace();
    of(basis.spec().as(kind.specType()))
        .forEach(
            (field, before) -> {
              var account =
                  basis
                      .references()
                      .getOrDefault(before.toString(), Outputs.NONE)
                      .text("accountId")
                      .orElse(ledger.address().cloudAccount());
              var from = ledgers.address(environment.kinds().key(before, namespace), account);
              var to =
                  ledgers.address(
                      environment.kinds().key(wanted.getOrDefault(field, before), namespace),
                      account);
              if (!from.equals(to) && !ledgers.follow(from).equals(ledgers.follow(to))) {
                throw Failure.invalid(
                    field,
                    "is fixed once the object exists, and is " + before.name(),
                    Progress.Stalled.NOTHING_CHANGED
                        + " Undo the edit, or declare a second object.");
              }
            });
  }
}
