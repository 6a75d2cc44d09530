package dev.chandler.core;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a Ledger keeps of the {@link Survey}s of its object. It keeps no state of a stage, so that a
 * later adoption or repair plans as if there had been no survey.
 */
public record Observations(Ledger ledger) {
  /** The action that a person must approve before a Secret describes another tool's resource. */
  public static Action binding(Blueprint blueprint) {
    var known = blueprint.known();
    return new Action(
        Action.Verb.BIND,
        known.text("name").orElseThrow()
            + known.text("region").map(" in "::concat).orElse("")
            + known.as(BoundNames.class).phrase(),
        false,
        List.of());
  }

  public boolean isApproved(Action binding) {
    return ledger.entry().recorded(LedgerFact.BOUND).equals(Optional.of(binding.resource()));
  }

  /** Records the approval that the Guard has just admitted, and ends what that allowed. */
  public void approve(Action binding) {
    ledger.update(
        entry ->
            entry
                .withStored(LedgerEntry.OBJECT, LedgerFact.BOUND.key(), binding.resource())
                .withStored(LedgerEntry.OBJECT, Guard.ALLOWED, null));
  }

  /**
   * Records a survey that has passed as what is proven.
   *
   * @param found the outputs that it has read from the cloud
   * @param answers the object's answers to the requests of others
   */
  public void keep(
      Blueprint blueprint, LedgerEntry.Basis basis, Outputs found, Outputs answers, boolean binds) {
    var outputs =
        Answer.without(inEffect(blueprint.known(), binds).plus(found))
            .plus(answers)
            .plus(binds ? new Outputs(Map.of(Outputs.BOUND, true)) : Outputs.NONE);
    var binding = blueprint.binding().apply(blueprint.known().plus(found)).orElse(null);
    ledger.update(
        before -> {
          var entry =
              before
                  .withSaved(blueprint.save())
                  .withObserved(new LedgerEntry.Proven(outputs, binding));
          if (binds) {
            return entry.withBasis(basis);
          }
          entry = entry.withStored(LedgerEntry.OBJECT, LedgerFact.BOUND.key(), null);
          // The resource is the object's own, but older than this Ledger. Later withdrawals start
          // from the present spec, and the resource may hold data.
          return entry.served()
              ? entry
              : (entry.basis() == null || before.isBound() ? entry.withBasis(basis) : entry)
                  .withStored(LedgerEntry.OBJECT, LedgerFact.STATE_WAS_LOST.key(), "");
        });
  }

  /**
   * The outputs that follow from the spec alone. Other objects act on those, so they stay as they
   * were last applied, if they ever were.
   */
  private Outputs inEffect(Outputs known, boolean binds) {
    var entry = ledger.entry();
    var last = entry.proven();
    if (binds || last == null || !entry.served() || entry.hasLostAccess()) {
      return known;
    }
    return last.outputs()
        .withoutRemarks()
        .without(Outputs.BOUND)
        .plus(new Outputs(Maps.filterKeys(known.values(), Outputs.PASSWORD::equals)));
  }

  /**
   * Records that access has been withdrawn, so that no later withdrawal grants it again.
   *
   * @param isAnswered which requests, by id, keep their answers
   */
  public void withdrawnTo(LedgerEntry.Basis narrowed, Predicate<String> isAnswered) {
    ledger.update(
        before -> {
          var entry = before.withBasis(narrowed).withoutEarlier();
          entry = before.basisInForce().isPresent() ? entry.withBasisInForce() : entry;
          var last = entry.proven();
          return last == null
              ? entry
              : entry.withObserved(
                  new LedgerEntry.Proven(Answer.only(last.outputs(), isAnswered), last.binding()));
        });
  }

  /** Records that the resource has gone, or may no longer be used. */
  public void drop() {
    ledger.update(LedgerEntry::unproven);
  }

  /** Empties the Ledger of a deleted object that had no resource of its own. */
  public void clear() {
    ledger.update(LedgerEntry::tombstone);
  }
}
