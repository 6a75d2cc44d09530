package dev.chandler.reconciler;

import dev.chandler.api.CloudSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.Address;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Movable;
import dev.chandler.reconciler.cluster.ObjectLookup;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.List;
import java.util.Map;

/**
 * Checks that a new object describes the very resource that an old one has, so that moving it makes
 * nothing again and changes no password.
 *
 * @param spec the new object's
 */
record MoveChecks<S>(
    KindType<S, ?> kind,
    S spec,
    Map<Reference, Outputs> references,
    Ledger old,
    ObjectLookup lookup) {

  static Failure inAnotherAccount(Address from) {
    return Failure.moveRefused(
        from.describe() + " has another Account, and a resource cannot change its Account",
        "Declare this object again with the same spec.account.");
  }

  /**
   * Makes the checks.
   *
   * @param moved a draft of the new object's Ledger after the move
   * @throws Failure if one fails
   */
  void check(Ledger moved) {
    var from = old.address();
    var entry = old.entry();
    var cloud = (CloudSpec) spec;
    if (entry.recorded(LedgerFact.CLEANED_BY).isPresent()) {
      throw Failure.moveRefused(
          "Someone has begun to purge or forget " + from.describe(),
          "If that was given up, declare the object again under its old name first.");
    }
    if (entry.basis() == null || entry.proven() == null) {
      throw Failure.moveRefused(
          from.describe() + " has no resource that is known to work",
          "Make it Ready under its old name first.");
    }
    if (!entry.belongsTo(cloud.account())) {
      throw inAnotherAccount(from);
    }
    if (ReportableSpec.reports(spec) || !entry.served()) {
      throw Failure.moveRefused(
          "A move rewrites the resource's owner tag, which spec.drift: Report forbids",
          "Set spec.drift to Repair on both objects. For a resource that another tool manages, just declare a second object.");
    }
    checkSameResource(moved, entry.proven().outputs());
    kind.passwordRules(spec).ifPresent(it -> checkSamePassword(it, moved));
    ((Movable<S>) kind.logic())
        .moveRefusal(spec, from, moved.address(), entry)
        .ifPresent(
            it -> {
              throw it;
            });
  }

  private void checkSameResource(Ledger moved, Outputs proven) {
    var known = kind.logic().blueprint(spec, BlueprintContext.of(moved, 0, references)).known();
    for (var field : List.of("name", "region")) {
      if (!known.text(field).equals(proven.text(field))) {
        throw Failure.moveRefused(
            "%s has the %s %s in the cloud, and this spec would have %s"
                .formatted(
                    old.address().describe(),
                    field,
                    proven.text(field).orElse(""),
                    known.text(field).orElse("")),
            "Declare this object again with the old object's spec.");
      }
    }
    if (((Movable<S>) kind.logic())
        .describesAnotherResource(spec, known.text("region").orElse(null), proven)) {
      throw Failure.moveRefused(
          "This spec describes another resource than that of " + old.address().describe(),
          "Declare this object again with the old object's spec.");
    }
  }

  private void checkSamePassword(PasswordRules rules, Ledger moved) {
    var password = old.entry().password();
    var supplied =
        new PasswordSources(Ledgers.keyOf(moved.address()), (CloudSpec) spec, rules, lookup)
            .supplied();
    if (password != null && supplied.filter(it -> !it.isSameAs(password)).isPresent()) {
      throw Failure.moveRefused(
          "Secret " + rules.suppliedIn() + " has another password than " + old.address().describe(),
          "Put the present password there, and change it after the move.");
    }
  }
}
