package dev.chandler.reconciler;

import com.google.common.collect.ImmutableMap;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Handover;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Lineage;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.CloudKind;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.Tenancy;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The new object's side of a move. It checks that the old object has consented and that the move
 * can work, and then takes over the old Ledger.
 *
 * @param written the value of the object's {@code moved-from} annotation; empty if it has none
 */
record Arrival<S>(
    KindType<S, ?> kind,
    ObjectKey key,
    String written,
    ClusterObjects cluster,
    ClusterReader reader,
    Environment environment) {

  private enum Consent {
    NONE,
    /** The old object names this one, and will offer its Ledger once it is Ready. */
    PROMISED,
    GIVEN
  }

  Optional<ObjectKey> from() {
    return MoveIntent.parse(written, key);
  }

  /** Finishes a handover that was interrupted, whatever the manifests say by now. */
  void resume(Ledger ledger, LedgerLocation location) {
    new MoveRecord(ledger.entry())
        .incoming()
        .ifPresent(
            it -> new Handover(ledgers().open(it.from(), location.remote()), ledger).finish());
  }

  /** Whether the object asks for the very resource that it gave away. */
  boolean takesBack(Ledger ledger) {
    return from().isPresent()
        && new MoveRecord(ledger.entry()).movedTo().isPresent()
        && from().equals(Optional.of(Ledgers.keyOf(ledgers().follow(ledger.address()))));
  }

  /** Whether the object is still to get its resource, and so must not create one. */
  boolean isExpected(Ledger ledger) {
    return !written.isEmpty()
        && ledger.lineage().former().stream()
            .noneMatch(it -> from().equals(Optional.of(Ledgers.keyOf(it))));
  }

  /**
   * Returns once the Ledger describes the old object's resource.
   *
   * @throws Failure if the move must wait, or is refused
   */
  void receive(
      SpecLayers<S> layers,
      Dependencies dependencies,
      Ledger ledger,
      LedgerLocation location,
      Allowance<S> allowance) {
    var old = oldLedger(ledger, location);
    var consent = consent(old);
    if (consent == Consent.NONE) {
      findAgain(layers.spec(), dependencies.outputs(), old, ledger);
      return;
    }
    dependencies
        .obstacle()
        .ifPresent(
            it -> {
              throw it;
            });
    var ownership = Ownership.of(layers.spec(), cluster, ledgers().clusterId());
    var oldLocation = new LedgerLocation(ledgers(), old.address(), location.remote());
    if (ownership.isStandby(old.entry(), oldLocation.register(ownership))) {
      throw Failure.standby(old.address().describe());
    }
    var basis = basisIfElsewhere(layers, dependencies.outputs(), old);
    if (new MoveRecord(old.entry()).movingTo().isEmpty()) {
      var _ = checkedDraft(layers, dependencies.outputs(), old, ledger);
      allowance.requireForMove(layers, dependencies, old);
      if (consent == Consent.PROMISED) {
        throw Failure.moving(
            "Waiting for "
                + old.address().describe()
                + " to hand over its resource, which it does as soon as it is Ready");
      }
    }
    ownership.record(ledger, location.register(ownership));
    new Handover(old, ledger).run(basis);
  }

  /**
   * A draft of the Ledger as the move would leave it. Within a namespace this needs no consent,
   * since the plan shows nothing that a plan of the old object would not.
   */
  Ledger preview(
      SpecLayers<S> layers,
      Map<Reference, Outputs> references,
      Ledger draft,
      LedgerLocation location) {
    if (new MoveRecord(draft.entry()).hasLeft() && !takesBack(draft)) {
      throw Failure.permanent(
          Reason.Moved,
          "The resource that had this name has moved",
          "Remove this object, or first free its name with chandler forget.");
    }
    if (!isExpected(draft)) {
      return draft;
    }
    var old = oldLedger(draft, location);
    var isLocal =
        old.address().namespace().equals(key.namespace())
            && isHolders(old)
            && !new MoveRecord(old.entry()).hasLeft();
    if (consent(old) == Consent.NONE && !isLocal) {
      findAgain(layers.spec(), references, old, draft);
      return draft;
    }
    return checkedDraft(layers, references, old, draft);
  }

  private Ledger oldLedger(Ledger ledger, LedgerLocation location) {
    if (!kind.isMovable()) {
      throw Failure.moveRefused(
          "A " + kind.name() + " cannot be moved, since its name is written outside AWS too",
          "Keep the old object, and delete this one.");
    }
    var from =
        from()
            .orElseThrow(
                () ->
                    Failure.moveRefused(
                        Annotations.MOVED_FROM + " must name another object, as [NAMESPACE/]NAME",
                        "Fix the annotation."));
    if (new RecordedResources(kind, ledger.entry()).any()) {
      throw Failure.moveRefused(
          "This name already has a resource of its own, live or retained, so it cannot take that of "
              + from,
          "Remove the annotation "
              + Annotations.MOVED_FROM
              + " to use that one, or move to another name. chandler forget and chandler purge free the name of a retained one.");
    }
    return ledgers()
        .open(ledgers().address(from, ledger.address().cloudAccount()), location.remote());
  }

  private Consent consent(Ledger old) {
    var from = old.address();
    var live = reader.object(kind, from.namespace(), from.name());
    var record = new MoveRecord(old.entry());
    var isNamed = live.flatMap(it -> new MoveIntent(it).to()).equals(Optional.of(key));
    if (record.hasLeft()) {
      return record.movingTo().map(Ledgers::keyOf).equals(Optional.of(key))
          ? Consent.GIVEN
          : Consent.NONE;
    }
    var isLocal = from.namespace().equals(key.namespace());
    if (record.offer().filter(this::isForThis).isPresent()
        && (isNamed || live.map(ChandlerObject::isMarkedForDeletion).orElse(true))
        && (!isLocal || isHolders(old))) {
      return Consent.GIVEN;
    }
    if (isNamed && isHolders(old) && isAdmitted(live.orElseThrow())) {
      return Consent.PROMISED;
    }
    if (isNamed
        && !from.cloudAccount().equals(live.orElseThrow().status().accountId())
        && live.orElseThrow().status().accountId() != null) {
      throw MoveChecks.inAnotherAccount(from);
    }
    // Whoever may declare an object here could also declare the retained one again.
    var isRetainedHere =
        isLocal
            && live.isEmpty()
            && old.entry().recorded(LedgerFact.RETAINED_AT).isPresent()
            && isHolders(old);
    return isRetainedHere ? Consent.GIVEN : Consent.NONE;
  }

  private boolean isForThis(MoveRecord.Offer offer) {
    return Ledgers.keyOf(offer.to()).equals(key)
        && (offer.namespaceUid() == null
            || !offer.cluster().equals(ledgers().clusterId())
            || cluster.namespace().filter(it -> it.uid().equals(offer.namespaceUid())).isPresent());
  }

  /** Whether a Ledger has resources, which do not belong to an earlier namespace of its name. */
  private boolean isHolders(Ledger old) {
    return new RecordedResources(kind, old.entry()).any()
        && Ownership.ofNamespace(viewFrom(old.address().namespace()), ledgers().clusterId())
            .inheritance(kind, old.entry())
            .isEmpty();
  }

  private boolean isAdmitted(ChandlerObject<?> old) {
    return viewFrom(old.getMetadata().getNamespace())
        .resolver()
        .tenancy((CloudSpec) old.getSpec())
        .filter(Tenancy::isAdmitted)
        .isPresent();
  }

  private ClusterObjects viewFrom(String namespace) {
    return new ClusterObjects(namespace, reader, environment);
  }

  /**
   * Looks for a resource that has moved here already, in case the Ledgers have been lost since.
   *
   * @throws Failure if there is none. The message does not tell whether the old object exists.
   */
  private void findAgain(S spec, Map<Reference, Outputs> references, Ledger old, Ledger ledger) {
    var recalled = Lineage.recalled(List.of(old.address()));
    var trial = ledger.draft();
    trial.startAgain(recalled);
    var found = ((CloudKind<S>) kind.logic()).findExisting(spec, trial, references);
    if (found.isEmpty() || new MoveRecord(ledger.entry()).movedTo().isPresent()) {
      var from = Ledgers.keyOf(old.address());
      throw Failure.waitingForDependency(
          "Waiting for %s to have a resource, and the annotation %s: %s. For a new, empty resource, remove %s here instead"
              .formatted(
                  from,
                  Annotations.MOVE_TO,
                  MoveIntent.spelled(key, from.namespace()),
                  Annotations.MOVED_FROM));
    }
    ledger.startAgain(
        ImmutableMap.<String, String>builder().putAll(recalled).putAll(found).buildKeepingLast());
  }

  private LedgerEntry.@Nullable Basis basisIfElsewhere(
      SpecLayers<S> layers, Map<Reference, Outputs> references, Ledger old) {
    if (old.address().namespace().equals(key.namespace())) {
      return null;
    }
    var all = new HashMap<>(cluster.followed());
    all.putAll(references);
    return LedgerEntry.Basis.of(layers.withAdoptedSettings(old.entry()).spec(), all);
  }

  private Ledger checkedDraft(
      SpecLayers<S> layers, Map<Reference, Outputs> references, Ledger old, Ledger ledger) {
    var draft = ledger.draft();
    draft.keep(
        new LedgerEntry.Owner(ledgers().clusterId(), null, cluster.namespace().orElse(null)));
    new Handover(old.draft(), draft).run(basisIfElsewhere(layers, references, old));
    var spec = layers.withAdoptedSettings(old.entry()).spec();
    new MoveChecks<>(kind, spec, references, old, reader).check(draft);
    if (!old.address().namespace().equals(key.namespace())) {
      new NamespaceCrossing<>(kind, key, spec, old, cluster, reader, environment).check(references);
    }
    return draft;
  }

  private Ledgers ledgers() {
    return environment.ledgers();
  }
}
