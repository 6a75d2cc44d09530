package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import java.util.Optional;

/**
 * The Ledger's record of what maintenance has withdrawn from a basis. The basis itself stays as it
 * was, so it shows neither the narrower lists, nor whether they have reached the cloud.
 */
record WithdrawalRecord(Ledger ledger, LedgerEntry.Basis basis) {
  /**
   * The stored form.
   *
   * @param basis the digest of the basis
   * @param withdrawal the digest of all that is withdrawn, references included
   */
  private record Stored(String basis, ObjectNode lists, String withdrawal, boolean done) {}

  /** Call this once a run of the present spec has replaced what maintenance applied. */
  static void clear(Ledger ledger) {
    ledger.record(LedgerFact.NARROWED, null);
  }

  /** The lists that maintenance has used in place of the basis's. */
  Optional<ObjectNode> lists() {
    return stored().map(Stored::lists);
  }

  /** Whether the cloud may differ from the basis because of a withdrawal. */
  boolean exists() {
    return stored().isPresent();
  }

  /**
   * Whether access may still have to go. A list is applied with whatever it adds, so putting it
   * back as the basis has it is a withdrawal too.
   */
  boolean isOutstanding(Narrowing.Narrowed narrowed) {
    return narrowed.withdraws()
        ? stored().filter(it -> it.done() && it.withdrawal().equals(digest(narrowed))).isEmpty()
        : stored().filter(it -> !it.done() || !it.lists().isEmpty()).isPresent();
  }

  /** Call this before the stages run. */
  void begin(Narrowing.Narrowed narrowed) {
    write(narrowed, !isOutstanding(narrowed));
  }

  void finish(Narrowing.Narrowed narrowed) {
    write(narrowed, true);
  }

  private void write(Narrowing.Narrowed narrowed, boolean done) {
    if (done && !narrowed.withdraws()) {
      clear(ledger);
      return;
    }
    var applied = Json.convert(basis.spec(), ObjectNode.class);
    var lists = narrowed.spec().deepCopy();
    lists.properties().removeIf(it -> it.getValue().equals(applied.get(it.getKey())));
    ledger.record(
        LedgerFact.NARROWED,
        Json.write(new Stored(Json.digest(basis), lists, digest(narrowed), done)));
  }

  private Optional<Stored> stored() {
    return ledger
        .entry()
        .recorded(LedgerFact.NARROWED)
        .map(it -> Json.read(it, Stored.class))
        .filter(it -> it.basis().equals(Json.digest(basis)));
  }

  private static String digest(Narrowing.Narrowed narrowed) {
    return Json.digest(LedgerEntry.Basis.of(narrowed.spec(), narrowed.references()));
  }
}
