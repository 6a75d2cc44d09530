package dev.chandler.reconciler.history;

import dev.chandler.api.Annotations;
import dev.chandler.api.HistoryEntry.Event;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.PasswordRules;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.history.History.Fact;
import dev.chandler.reconciler.history.History.Track;
import java.util.List;
import java.util.Optional;

/** Adds an entry when a Ledger has a newer password than the one that was seen last. */
record RotationEntries<S>(StoredObject<S> stored) {
  void addTo(HistoryDraft history, LedgerEntry ledger) {
    var password = ledger.password();
    if (password == null) {
      return;
    }
    var seen = history.fact(Fact.PASSWORD_VERSION);
    history.note(Fact.PASSWORD_VERSION, Integer.toString(password.version()));
    var request = password.request();
    var isAsked =
        history.note(Fact.ROTATE_REQUEST, request.isEmpty() ? "" : Json.digest(request))
            && !request.isEmpty();
    // Under Report, a password is only found.
    if (seen.isEmpty()
        || password.version() <= Integer.parseInt(seen)
        || !ledger.served()
        || ReportableSpec.reports(stored.object().getSpec())) {
      return;
    }
    var entry = history.open(Track.ROTATION, Event.Rotate);
    var supplied = suppliedIn(ledger);
    if (supplied.isPresent()) {
      entry.message = "The password is the one in Secret " + supplied.get();
    } else if (isAsked) {
      entry.askedBy =
          List.of(new Stamps(stored.object().getMetadata()).ofRequest(Annotations.ROTATE, request));
    } else if (ledger.recorded(LedgerFact.PASSWORD_REPLACED).isPresent()) {
      entry.message = "The last password on record no longer worked";
    } else {
      entry.message = "On schedule";
    }
  }

  private Optional<String> suppliedIn(LedgerEntry ledger) {
    var kind = stored.kind();
    return ledger
        .lastAppliedBasis()
        .flatMap(it -> kind.passwordRules(it.spec().as(kind.specType())))
        .map(PasswordRules::suppliedIn);
  }
}
