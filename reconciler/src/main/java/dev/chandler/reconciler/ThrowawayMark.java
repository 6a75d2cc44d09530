package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PolicySpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Step;
import dev.chandler.core.kind.HostsOthers;
import dev.chandler.core.kind.ManagedKind;
import dev.chandler.manifests.EphemeralNamespace;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.reconciler.cluster.StoredObject;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an object's resources are throwaway. The mark is set only before the first of
 * them is created. Any sign that someone means to keep them clears it for good, so that removing
 * that sign again cannot lose data. A reconcile, a removal and a preview share this class.
 *
 * @param written the same spec as it was written, without its defaults
 */
record ThrowawayMark<S>(KindType<S, ?> kind, S spec, JsonNode written, ClusterObjects cluster) {
  private static final String TOPIC = "throwaway";

  static <S> ThrowawayMark<S> of(StoredObject<S> stored, ClusterObjects cluster) {
    return new ThrowawayMark<>(stored.kind(), stored.object().getSpec(), stored.written(), cluster);
  }

  static <S> ThrowawayMark<S> of(SpecLayers<S> layers, ClusterObjects cluster) {
    var own = SpecLayers.withoutPreset(layers.kind(), layers.written());
    return new ThrowawayMark<>(layers.kind(), own.spec(), layers.written(), cluster);
  }

  /** The object's namespace, if its Account's {@code spec.ephemeral} selects that now. */
  Optional<EphemeralNamespace> namespace() {
    return spec instanceof CloudSpec cloud
        ? cluster.ephemeral(cloud).filter(EphemeralNamespace::isSelected)
        : Optional.empty();
  }

  /** What in the spec asks to keep the resources, if anything. */
  Optional<String> reasonToKeep() {
    if (written.path("deletionPolicy").asText().equals(DeletionPolicy.Retain.name())) {
      return Optional.of(Retention.BY_POLICY);
    }
    if (spec instanceof ManagedSpec managed && managed.adopts()) {
      return Optional.of("it adopts its resource");
    }
    if (ReportableSpec.reports(spec)) {
      return Optional.of(Retention.ONLY_REPORTS);
    }
    return Optional.of("other namespaces may keep data in it")
        .filter(_ -> kind.logic() instanceof HostsOthers && letsOthersWrite());
  }

  private boolean letsOthersWrite() {
    if (spec instanceof PolicySpec policy) {
      var sharing = policy.sharedWith();
      return sharing != null && sharing.letsOthersWrite();
    }
    return spec instanceof SharedSpec shared && shared.sharedNamespaces() != null;
  }

  /** Clears the mark if the spec asks to keep the resources. */
  void dropIfKept(Ledger ledger) {
    if (reasonToKeep().isPresent()) {
      ledger.dropThrowawayMark();
    }
  }

  /**
   * Marks the object if it is about to create its resources in an ephemeral namespace.
   *
   * @param layered the spec with its Preset's defaults
   * @throws Failure if the namespace's ttl has ended, since a tool that syncs the namespace would
   *     otherwise create again whatever the ttl deletes
   */
  void setIfNew(
      S layered,
      Map<Reference, Outputs> references,
      Ledger ledger,
      Status status,
      Environment environment) {
    var namespace = namespace().filter(EphemeralNamespace::isEphemeral).orElse(null);
    if (namespace == null) {
      // A creation that was stalled may go on after the namespace has stopped being ephemeral.
      if (ledger.entry().isThrowaway() && !new RecordedResources(kind, ledger.entry()).any()) {
        ledger.dropThrowawayMark();
      }
      return;
    }
    if (status.name() != null || !isBlank(ledger.entry()) || reasonToKeep().isPresent()) {
      return;
    }
    var ended = namespace.expiry().filter(it -> !environment.clock().instant().isBefore(it));
    if (ended.isPresent()) {
      throw Failure.permanent(
          Reason.Expired,
          "The ttl of this namespace ended at " + ended.get() + ", so nothing more is created",
          "Delete the namespace and create it again, or give it the annotation "
              + Annotations.KEEP_UNTIL
              + " with a later date.");
    }
    if (findsResources(layered, references, ledger.draft(), environment)) {
      ledger.dropThrowawayMark();
    } else if (!ledger.entry().isThrowaway()) {
      ledger.markThrowaway();
    }
  }

  /**
   * Whether a removal would already destroy something. Resources that have outlived their Ledger
   * are found by their owner tag, and may come from a namespace that was not ephemeral.
   */
  private boolean findsResources(
      S layered, Map<Reference, Outputs> references, Ledger draft, Environment environment) {
    var blueprint =
        ((ManagedKind<S>) kind.logic())
            .removalBlueprint(layered, BlueprintContext.of(draft, 0, references));
    draft.save(blueprint.save());
    return environment
        .planner(draft, Adoption.NOT_ASKED)
        .preview(blueprint, Step::planRemoval)
        .stream()
        .anyMatch(it -> !it.isEmpty());
  }

  /** Whether a Ledger knows of no resource, and of no name for one. */
  boolean isBlank(LedgerEntry entry) {
    var move = new MoveRecord(entry);
    return entry.saved().isEmpty()
        && !entry.served()
        && !new RecordedResources(kind, entry).any()
        && !move.hasLeft()
        && move.incoming().isEmpty();
  }

  /** Marks a draft of the Ledger as a reconcile would, and returns a plan's notes. */
  Outputs preview(
      S layered,
      Map<Reference, Outputs> references,
      Ledger draft,
      @Nullable ChandlerObject<?> live,
      Environment environment) {
    setIfNew(layered, references, draft, live == null ? Status.NONE : live.status(), environment);
    dropIfKept(draft);
    return note(draft.entry())
        .plus(
            namespace()
                .flatMap(EphemeralNamespace::expiry)
                .filter(_ -> draft.entry().isThrowaway())
                .map(it -> Outputs.note("ttl", "The namespace's ttl ends at " + it))
                .orElse(Outputs.NONE));
  }

  /** A sentence for a plan and a status. Empty for an ordinary object in an ordinary namespace. */
  Outputs note(LedgerEntry entry) {
    if (entry.isThrowaway()) {
      return Outputs.note(
          TOPIC,
          Status.Throwaway.NOTE
              + namespace()
                  .flatMap(EphemeralNamespace::unreadableExtension)
                  .map(it -> ". Its ttl is paused, since " + it)
                  .orElse(""));
    }
    return namespace()
        .map(
            it ->
                "It is not throwaway, since "
                    + reasonToKeep()
                        .or(it::objection)
                        .orElse("it was not created so, or has been kept before"))
        .map(it -> Outputs.note(TOPIC, it))
        .orElse(Outputs.NONE);
  }
}
