package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.CloudKind;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.ActualSpec;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.quota.Caps;
import dev.chandler.manifests.quota.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an object's resource already has, which no limit or quota takes away. It comes from the
 * Ledger or the cloud, and never from a status, which a tenant may be able to write.
 *
 * @param references newer outputs than those in the Ledger. What a resource takes from another
 *     object is not its own request, and so counts as what it has.
 */
record RunningSpecs<S>(KindType<S, ?> kind, Ledger ledger, Map<Reference, Outputs> references) {
  /** A spec as this object's resource would get it. */
  ActualSpec<S> actual(S spec) {
    return actual(spec, allReferences());
  }

  private ActualSpec<S> actual(S spec, Map<Reference, Outputs> all) {
    var proven = ledger.entry().proven();
    return ActualSpec.of(kind, spec, all, proven == null ? Outputs.NONE : proven.outputs());
  }

  /** A spec that runs has the defaults of the template's revision that was applied with it. */
  private ActualSpec<S> asApplied(S spec) {
    var all = allReferences();
    if (kind.logic() instanceof TemplateInstance<S> instance) {
      var template = instance.template(spec);
      basis()
          .map(it -> it.references().get(template.toString()))
          .ifPresent(it -> all.put(template, it));
    }
    return actual(spec, all);
  }

  /** What the Ledger says: the last applied spec, and what an adoption has found. */
  List<ActualSpec<S>> recorded() {
    var adopted =
        ledger
            .entry()
            .recorded(LedgerFact.ADOPTED_WITH)
            .filter(_ -> !ledger.entry().served())
            .map(it -> Json.read(it, kind.specType()));
    return Stream.concat(applied().stream(), adopted.stream()).map(this::asApplied).toList();
  }

  /** What the Ledger's resources use. Another tool's resource that is only bound uses nothing. */
  Usage usage(Caps caps) {
    return applied().filter(_ -> isOwn()).map(it -> caps.usageOf(asApplied(it))).orElse(Usage.NONE);
  }

  /** The same, but also by what the cloud says. */
  Usage usageInCloud(Caps caps, S wanted) {
    var found = isOwn() ? inCloud(wanted) : Optional.<ActualSpec<S>>empty();
    return usage(caps).max(found.map(caps::usageOf).orElse(Usage.NONE));
  }

  /** The room that a spec needs. One that only reports changes nothing, and so needs no more. */
  Usage wanted(Caps caps, S spec) {
    return ReportableSpec.reports(spec) ? usage(caps) : caps.usageOf(actual(spec));
  }

  /** Whether the Ledger has resources of the object's own. */
  boolean hasResources() {
    return applied().isPresent() && isOwn();
  }

  /** Whether these fields of a spec go no further past their limits than the Ledger's do. */
  boolean staysWithinLimits(SpecLayers<S> layers, Set<String> fields) {
    var limits = layers.limits();
    return limits.isEmpty()
        || limits.newBreaches(actual(layers.spec()), recorded()).stream()
            .noneMatch(it -> fields.contains(it.limited().root()));
  }

  /**
   * Reads the cloud, for a Ledger that may have been lost, or restored from a backup. What the kind
   * cannot read is taken from the Ledger, or from the wanted spec if that has nothing.
   */
  Optional<ActualSpec<S>> inCloud(S wanted) {
    if (!(kind.logic() instanceof CloudKind<S> cloud)) {
      return Optional.empty();
    }
    var all = allReferences();
    return applied()
        .or(() -> Optional.of(wanted).filter(it -> cloud.hasUnrecordedResource(it, ledger, all)))
        .map(it -> Outputs.of(it).plus(observed(cloud, it, all)).as(kind.specType()))
        .map(this::asApplied);
  }

  private Outputs observed(CloudKind<S> cloud, S spec, Map<Reference, Outputs> all) {
    Optional<JsonNode> settings;
    try {
      settings = cloud.observe(spec, BlueprintContext.of(ledger, 0, all));
    } catch (Failure failure) {
      if (failure.reason() != Reason.CannotAdopt) {
        throw failure;
      }
      settings = Optional.empty();
    }
    return settings
        .map(it -> Outputs.of(Json.convert(it, ObjectNode.class).removeNulls()))
        .orElse(Outputs.NONE);
  }

  private Optional<S> applied() {
    return basis().map(it -> it.spec().as(kind.specType()));
  }

  private Optional<LedgerEntry.Basis> basis() {
    var entry = ledger.entry();
    return entry
        .lastAppliedBasis()
        .filter(_ -> new RecordedResources(kind, entry).any() && !new MoveRecord(entry).hasLeft());
  }

  private boolean isOwn() {
    return !ledger.entry().isBound();
  }

  private Map<Reference, Outputs> allReferences() {
    var all = new HashMap<Reference, Outputs>();
    basis()
        .ifPresent(
            it ->
                it.references()
                    .forEach((name, outputs) -> all.put(Reference.parse(name), outputs)));
    all.putAll(references);
    return all;
  }
}
