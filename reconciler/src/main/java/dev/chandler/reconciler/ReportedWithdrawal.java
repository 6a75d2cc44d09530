package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.AccessWithdrawal;
import dev.chandler.core.Backoff;
import dev.chandler.core.Change;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.NameRegistry;
import dev.chandler.core.Observations;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reference;
import dev.chandler.core.Requests;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.CommonAccess;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ReferenceResolver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The access that an object with {@code spec.drift: Report} must take away. That is only ever
 * access which Chandler granted while the object still had {@code Repair}.
 *
 * @param narrowed the last applied basis, less that access
 */
record ReportedWithdrawal(AccessWithdrawal stages, LedgerEntry.Basis narrowed) {
  /**
   * Works out what is due, if anything may be.
   *
   * @param recheck whether to look for logins that are no longer shared, which takes a server's
   *     time
   */
  static <S> Optional<ReportedWithdrawal> of(
      KindType<S, ?> kind, Narrowing<S> narrowing, Ledger ledger, boolean recheck) {
    var entry = ledger.entry();
    var basis = entry.lastAppliedBasis().orElse(null);
    if (basis == null
        || !new RecordedResources(kind, entry).any()
        || !(narrowing.isAdmitted() || kind.grantsAccess())) {
      return Optional.empty();
    }
    var narrowed = narrowing.of(basis, ledger).orElse(null);
    if (narrowed == null) {
      return Optional.empty();
    }
    var account =
        ReferenceResolver.accountOf((PlacedSpec) Json.convert(narrowed.spec(), kind.specType()));
    var losesItsOwn =
        kind.logic() instanceof TemplateInstance<S> instance
            && entry.proven() != null
            && instance.exceeds(
                entry.proven().outputs(),
                narrowed.references().getOrDefault(account, Outputs.NONE));
    var hasGranted = !entry.isBound();
    var hasCause =
        losesItsOwn
            || (hasGranted && kind.grantsAccess() && narrowed.withdraws())
            || (hasGranted && kind.answersRequests() && new Requests(entry).needRevoking());
    if (!hasCause && !(hasGranted && recheck)) {
      return Optional.empty();
    }
    var view = ledger.draft();
    Requests.receive(view, new ReportedAnswers(kind, ledger).inEffect());
    var spec = Outputs.of(narrowed.spec());
    var references = new HashMap<>(basis.references());
    narrowed
        .references()
        .forEach(
            (reference, outputs) -> {
              if (!reference.equals(account)) {
                references.put(reference.toString(), outputs);
              }
            });
    return Optional.of(
        new ReportedWithdrawal(
            new AccessWithdrawal(
                ledger,
                kind.blueprintFrom(basis, view, spec, narrowed.references()),
                hasCause,
                hasGranted && recheck),
            new LedgerEntry.Basis(spec, references)));
  }

  /**
   * The withdrawal for a deleted object whose resource would have been destroyed, and exists only
   * to give access. Its access lists are emptied.
   */
  static Optional<ReportedWithdrawal> atDeletion(
      KindType<?, ?> kind, Ledger ledger, Map<Reference, Outputs> account) {
    return ledger
        .entry()
        .lastAppliedBasis()
        .filter(_ -> kind.grantsAccess() && !kind.answersRequests())
        .filter(_ -> new RecordedResources(kind, ledger.entry()).any())
        .map(
            basis -> {
              var none =
                  Outputs.of(
                      CommonAccess.none(
                          Json.convert(basis.spec(), ObjectNode.class), kind.accessFields()));
              return new ReportedWithdrawal(
                  new AccessWithdrawal(
                      ledger, kind.blueprintFrom(basis, ledger, none, account), true, false),
                  new LedgerEntry.Basis(none, basis.references()));
            });
  }

  /** Withdraws the access. Returns what that is waiting for, or empty once it is done. */
  Optional<Progress> run(NameRegistry names, Backoff backoff, StagePipeline.Observer observer) {
    var unfinished = stages.run(names, backoff, observer);
    if (unfinished.isEmpty() && stages.hasCause()) {
      var permitted = new Requests(stages.ledger().entry()).permitted();
      new Observations(stages.ledger()).withdrawnTo(narrowed, permitted::contains);
    }
    return unfinished;
  }

  List<Change> preview(NameRegistry names, Backoff backoff) {
    return stages.preview(names, backoff);
  }
}
