package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlacedObject;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import dev.chandler.core.kind.ManagedKind;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.reconciler.cluster.ClusterReader;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Destroys what a retained record keeps, as the deletion of its object would have. Unlike a
 * deletion, it always waits for an approval.
 */
record Purge<S>(RetainedRecord<S> record, ClusterReader reader) {
  /**
   * Plans the purge.
   *
   * @throws Failure if any part of it would be refused
   */
  RetainedRecord.Work plan() {
    var ledger = record.ledger();
    checkMayDestroy();
    var blueprint = record.kind().removalBlueprint(ledger, edits(), record.account()).orElseThrow();
    var draft = record.draft().pipeline("");
    var changes =
        withOwnAdvice(
            () -> {
              draft.checkRemovable(blueprint);
              return draft.preview(blueprint, Purge::checkedRemoval);
            });
    var name = new RecordedResources(record.kind(), ledger.entry()).name();
    var actions = Lists.newArrayList(whole());
    changes.reversed().stream()
        .flatMap(it -> it.actions().stream())
        .map(it -> new Action(it.verb(), it.resource(), it.losesData(), List.of()))
        .forEach(actions::add);
    // A step that guards its own removal is part of this plan, and needs no second approval.
    var guarded =
        Streams.zip(
                blueprint.steps(ledger.entry()).values().stream(),
                changes.stream(),
                (step, change) -> step.guardsRemoval() && change.needsApproval() ? change.id() : "")
            .filter(it -> !it.isEmpty())
            .findFirst()
            .orElse("");
    return new RetainedRecord.Work(
        actions,
        () ->
            withOwnAdvice(() -> record.pipeline(guarded).remove(blueprint))
                ? name + " has been destroyed, and its record dropped"
                : "The record has been dropped. Nothing of it was left to destroy");
  }

  private static Plan checkedRemoval(Step step, StepContext context) {
    var plan = step.planRemoval(context);
    try {
      plan.check();
      return plan;
    } catch (Failure refusal) {
      plan.close();
      throw refusal;
    }
  }

  private Action whole() {
    var differences = Lists.newArrayList(record.retainedAt());
    new TreeMap<>(record.request().getSpec().fields())
        .forEach(
            (field, value) ->
                differences.add(new Action.Difference(field, "", value.toString(), false)));
    var adopted =
        record.ledger().entry().saved().containsKey(Outputs.ADOPTED)
            || ((CloudSpec) record.spec()).adopts();
    return new Action(
        Action.Verb.DELETE,
        "all that " + record.key() + " retained" + (adopted ? ", which it had adopted" : ""),
        true,
        differences);
  }

  private void checkMayDestroy() {
    var entry = record.ledger().entry();
    if (new MoveRecord(entry).movedTo().isPresent()) {
      throw Cleanup.refusal(
          record.key() + " has moved, and keeps nothing", "To free its name, run chandler forget.");
    }
    if (entry.isBound()) {
      throw Cleanup.refusal(
          record.key() + " only bound a resource that another tool manages",
          "Run chandler forget.");
    }
    var pinning =
        new Users(record.key(), record.spec(), reader, record.environment()).pinning(entry);
    if (!pinning.isEmpty()) {
      throw Cleanup.refusal(
          pinning.getFirst().address().describe() + " still needs it",
          "Delete or purge that first.");
    }
    // The removal would use a pinned object's login, which this namespace may no longer use.
    var cluster = record.cluster();
    for (var pinned : record.kind().pinned(record.spec())) {
      if (cluster.namespace().isPresent()
          && cluster.find(pinned).orElse(null) instanceof PlacedObject<?>) {
        cluster
            .resolver()
            .refusal(pinned)
            .ifPresent(
                it -> {
                  throw it;
                });
      }
    }
  }

  /** The request's fields, which must be ones that the object's team could have set. */
  private Outputs edits() {
    var fields = record.request().getSpec().fields();
    var kind = record.kind();
    var schema = kind.schema().at("/properties/spec/properties");
    for (var field : fields.keySet()) {
      if (!((ManagedKind<S>) kind.logic()).removalFields().contains(field)
          || !schema.path(field).path("type").asText().equals("boolean")) {
        throw Cleanup.refusal("A " + kind.name() + " has no " + field, "Leave that out.");
      }
    }
    var layers =
        SpecLayers.withAppliedPreset(
            kind, Json.convert(fields, JsonNode.class), record.ledger().entry());
    var refusals = layers.refusals().isEmpty() ? layers.writtenOutsideLimits() : layers.refusals();
    if (!refusals.isEmpty()) {
      throw Cleanup.refusal(refusals.getFirst().toString(), "Leave that out.");
    }
    return Outputs.of(fields);
  }

  /** A step's advice is to edit a spec, and a retained resource has none. */
  private <T> T withOwnAdvice(Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure failure) {
      var fields = ((ManagedKind<S>) record.kind().logic()).removalFields();
      var fix =
          switch (failure.reason()) {
            case Protected -> "To lift that, add --no-deletion-protection.";
            case NotEmpty ->
                fields.contains("finalSnapshot")
                    ? "To destroy it with its data, add --no-final-snapshot."
                    : "Empty it, or add --force-destroy to destroy it with its data.";
            default -> throw failure;
          };
      throw Failure.permanent(failure.reason(), failure.message(), fix);
    }
  }
}
