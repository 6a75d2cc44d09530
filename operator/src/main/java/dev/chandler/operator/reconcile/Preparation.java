package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Context;
import dev.chandler.core.DataRisks;
import dev.chandler.core.Fact;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.Tools;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.Layers;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.kinds.aws.EarlierNames;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a pass and a preview both work out between opening a Ledger and making the blueprint. A
 * preview gives it a draft of the Ledger.
 */
record Preparation<S>(
    KindType<S, ?> kind, Ledger ledger, Map<Reference, Outputs> references, Tools tools) {
  /**
   * For a Ledger that is empty: finds what the object already has in the cloud, so that a changed
   * Account leads to no second resource.
   */
  void recover(S spec, Status status) {
    if (!(spec instanceof PlacedSpec placed) || !ledger.entry().saved().isEmpty()) {
      return;
    }
    if (status.name() == null) {
      // A spec that does not fit its Account, as with a misspelled region, is refused before AWS is
      // asked.
      var _ = stacks(spec, ledger);
      search(placed, spec)
          .ifPresent(it -> ledger.save(Map.of("name", it.name(), "region", it.region())));
      return;
    }
    if (status.is(Status.AVAILABLE)) {
      ledger.record(Fact.STATE_WAS_LOST, "");
    }
    var known = new HashMap<String, String>();
    Optional.of(status.name())
        .filter(ledger.address()::isIn)
        .ifPresent(it -> known.put("name", it));
    Optional.ofNullable(status.region()).ifPresent(it -> known.put("region", it));
    Optional.ofNullable(status.delivery()).ifPresent(it -> known.put("delivery", it));
    ledger.save(known);
  }

  private Optional<EarlierNames.Candidate> search(PlacedSpec placed, S spec) {
    var account = requireNonNull(references.get(CloudAccount.of(placed))).as(CloudAccount.class);
    return placed.name() != null
        ? Optional.empty()
        : tools.get(EarlierNames.class).of(ledger.address(), account, placed.region()).stream()
            .filter(it -> isThere(it, spec))
            .findFirst();
  }

  /** A module with no imports cannot be asked, so the tag alone counts for it. */
  private boolean isThere(EarlierNames.Candidate candidate, S spec) {
    var draft = ledger.draft();
    draft.save(Map.of("name", candidate.name(), "region", candidate.region()));
    var lookups =
        stacks(spec, draft).stream()
            .flatMap(it -> it.resources().stream())
            .flatMap(it -> Stream.ofNullable(it.lookup()))
            .limit(1)
            .toList();
    return lookups.stream()
        .allMatch(it -> it.find(tools).equals(new Lookup.Owned(ledger.address().mark())));
  }

  /**
   * The layers, with what an adopted resource had. That is read afresh until the adoption is made.
   */
  Layers<S> adopt(Layers<S> layers, Adoption adoption) {
    var entry = ledger.entry();
    if (adoption == Adoption.ALLOWED && !entry.served() && Holdings.arns(entry).isEmpty()) {
      var found = kind.logic().observe(layers.spec(), Context.of(ledger, 0, references), tools);
      ledger.record(Fact.ADOPTED_WITH, found.map(JsonNode::toString).orElse(null));
    } else if (adoption == Adoption.NOT_ASKED
        && entry.proven() == null
        && !Holdings.isAdopted(entry)) {
      ledger.record(Fact.ADOPTED_WITH, null);
    }
    var adopting = ledger.entry().recorded(Fact.ADOPTED_WITH).map(Json::read).map(layers::adopting);
    adopting.ifPresent(it -> kind.checkSpec(ledger.address().name(), it));
    return adopting.orElse(layers);
  }

  /** The fields by which a Preset would newly let the object's deletion lose data. */
  List<Action> lossesPermitted(Layers<S> layers) {
    var applied =
        ledger
            .entry()
            .basisInForce()
            .or(() -> Optional.ofNullable(ledger.entry().basis()))
            .filter(_ -> ledger.entry().served())
            .orElse(null);
    if (applied == null || layers.presetName().isEmpty()) {
      return List.of();
    }
    var was = Json.convert(applied.spec(), JsonNode.class);
    var will = Json.convert(layers.spec(), JsonNode.class);
    var usual = Json.convert(Json.convert(Map.of(), kind.specType()), JsonNode.class);
    return kind.logic().risks().fields(DataRisks.Risk.PERMITS_LOSS).stream()
        .flatMap(
            field -> {
              var at = "/" + field.replace('.', '/');
              boolean next = will.at(at).asBoolean();
              var permits =
                  layers.written().at(at).isMissingNode()
                      && next != was.at(at).asBoolean()
                      && next != usual.at(at).asBoolean();
              return Stream.of(
                      new Action(
                          Action.Verb.UPDATE,
                          "what a deletion leaves, by Preset " + layers.presetName(),
                          true,
                          List.of(
                              new Action.Difference(
                                  field, Boolean.toString(!next), Boolean.toString(next), false))))
                  .filter(_ -> permits);
            })
        .toList();
  }

  private List<Stack> stacks(S spec, Ledger with) {
    return kind
        .logic()
        .blueprint(spec, Context.of(with, 0, references))
        .steps(with.entry())
        .values()
        .stream()
        .flatMap(it -> it instanceof StackStep step ? Stream.of(step.stack()) : Stream.empty())
        .toList();
  }
}
