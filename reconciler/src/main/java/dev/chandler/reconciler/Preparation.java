package dev.chandler.reconciler;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Status;
import dev.chandler.core.Action;
import dev.chandler.core.Address;
import dev.chandler.core.Adoption;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Lineage;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.CloudKind;
import dev.chandler.core.kind.Template;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The work between opening a Ledger and building the blueprint. A reconcile and a preview share
 * this class; a preview passes in a draft of the Ledger.
 */
record Preparation<S>(KindType<S, ?> kind, Ledger ledger, Map<Reference, Outputs> references) {
  /** Recovers information that the Ledger lacks because it was lost, or restored from a backup. */
  void recover(S spec, Status status, Ledgers ledgers) {
    recoverApprovals(status);
    recoverNames(spec, status, ledgers);
    if (kind.logic() instanceof Template<S> template) {
      template.pinsField().ifPresent(it -> recoverPins(it, status));
    }
  }

  /** Keeps the pins in the status until the Ledger has them again, so that none is chosen anew. */
  private void recoverPins(String field, Status status) {
    var reported = status.fields().get(field);
    var proven = ledger.entry().proven();
    if (reported != null) {
      var isKnown = proven != null && reported.equals(proven.outputs().values().get(field));
      ledger.record(LedgerFact.FORGOTTEN_PINS, isKnown ? null : Json.write(reported));
    }
  }

  /**
   * Restores the count of used approvals from the status. Plan ids depend on that count, so a lower
   * count would let an old approval match again.
   */
  private void recoverApprovals(Status status) {
    int missing = requireNonNullElse(status.approvalsUsed(), 0) - ledger.entry().approvalsUsed();
    if (missing > 0) {
      ledger.record(
          LedgerFact.FORGOTTEN_APPROVALS,
          Integer.toString(ledger.entry().forgottenApprovals() + missing));
    }
  }

  /**
   * If the Ledger is empty, finds out what the object already has in the cloud. Otherwise an edit
   * of the Account, such as a new name prefix, would lead to a second resource.
   */
  private void recoverNames(S spec, Status status, Ledgers ledgers) {
    if (!(kind.logic() instanceof CloudKind<S> cloud) || !ledger.entry().saved().isEmpty()) {
      return;
    }
    if (status.name() == null) {
      ledger.save(cloud.findExisting(spec, ledger, references));
      return;
    }
    if (status.is(Status.AVAILABLE)) {
      ledger.record(LedgerFact.STATE_WAS_LOST, "");
    }
    var address = ledger.address();
    var recalled =
        Lineage.recalled(
            status.formerNames().stream()
                .flatMap(it -> MoveIntent.parse(it, Ledgers.keyOf(address)).stream())
                .map(
                    it ->
                        new Address(
                            address.installation(),
                            address.cloudAccount(),
                            it.namespace(),
                            it.kind(),
                            it.name()))
                .toList());
    var known = new HashMap<>(confirmed(recalled, cloud, spec, ledgers));
    Optional.of(status.name())
        .filter(new Lineage(address, Map.copyOf(known))::generated)
        .ifPresent(it -> known.put("name", it));
    Optional.ofNullable(status.region()).ifPresent(it -> known.put("region", it));
    cloud
        .savedStatusFields()
        .forEach(field -> status.field(field).ifPresent(it -> known.put(field, it)));
    ledger.save(known);
  }

  /**
   * The former names in a status, with what they lead to. A tenant may be able to write a status,
   * so they count only if the cloud has a resource that says it is this object's, or if their own
   * Ledgers lead here.
   */
  private Map<String, String> confirmed(
      Map<String, String> recalled, CloudKind<S> cloud, S spec, Ledgers ledgers) {
    if (recalled.isEmpty()) {
      return Map.of();
    }
    var trial = ledger.draft();
    trial.save(recalled);
    var found = new HashMap<>(cloud.findExisting(spec, trial, references));
    if (found.isEmpty() && !leadHere(trial.lineage(), ledgers)) {
      // An object that says it has moved must not quietly start again with an empty resource.
      ledger.record(LedgerFact.STATE_WAS_LOST, "");
    } else {
      found.putAll(recalled);
    }
    return found;
  }

  private static boolean leadHere(Lineage lineage, Ledgers ledgers) {
    var known = new HashSet<>(lineage.former());
    known.add(lineage.current());
    return lineage.former().stream()
        .allMatch(
            it ->
                it.equals(lineage.current())
                    || new MoveRecord(ledgers.open(it).entry())
                        .movedTo()
                        .filter(known::contains)
                        .isPresent());
  }

  /**
   * Adds to the layers the settings that an adopted resource had. The settings are read from the
   * cloud each time, until the adoption has been applied.
   */
  SpecLayers<S> adopt(SpecLayers<S> layers, Adoption adoption) {
    var entry = ledger.entry();
    if (adoption == Adoption.ALLOWED
        && !entry.served()
        && new RecordedResources(kind, entry).ids().isEmpty()) {
      var found =
          kind.logic() instanceof CloudKind<S> cloud
              ? cloud.observe(layers.spec(), BlueprintContext.of(ledger, 0, references))
              : Optional.<JsonNode>empty();
      ledger.record(LedgerFact.ADOPTED_WITH, found.map(JsonNode::toString).orElse(null));
    } else if (adoption == Adoption.NOT_ASKED && entry.proven() == null && !entry.isAdopted()) {
      ledger.record(LedgerFact.ADOPTED_WITH, null);
    }
    if (ledger.entry().recorded(LedgerFact.ADOPTED_WITH).isEmpty()) {
      return layers;
    }
    var adopting = layers.withAdoptedSettings(ledger.entry());
    kind.checkSpec(ledger.address().name(), adopting);
    return adopting;
  }

  /**
   * One action for each field that the Preset has changed so that deleting the object could now
   * lose data.
   */
  List<Action> lossesPermitted(SpecLayers<S> layers) {
    return new PermittedLosses(layers, ledger.entry()).byPreset();
  }
}
