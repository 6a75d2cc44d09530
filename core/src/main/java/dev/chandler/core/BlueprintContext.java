package dev.chandler.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a blueprint may depend on besides its spec.
 *
 * @param saved what earlier blueprints asked to {@linkplain Blueprint#save save}
 * @param proven the object's own outputs as last proven; empty if it has not been proven
 * @param claim the cluster claim to tag the object's resources with, if any
 * @param adoptedWith the settings that the resource had when it was adopted, as fields of a spec
 * @param endedOverlap the value of {@link Outputs#OVERLAP_OF} for which all old pods have been
 *     deleted; empty if there is none
 * @param requests what other objects ask of this one
 */
public record BlueprintContext(
    Address address,
    long generation,
    Map<Reference, Outputs> references,
    Map<String, String> saved,
    Outputs proven,
    Password password,
    @Nullable ClusterClaim claim,
    @Nullable JsonNode adoptedWith,
    String endedOverlap,
    List<ReceivedRequest> requests) {
  /** Creates the context of an object that has no Ledger. */
  public BlueprintContext(
      Address address,
      long generation,
      Map<Reference, Outputs> references,
      Map<String, String> saved,
      Outputs proven,
      Password password) {
    this(address, generation, references, saved, proven, password, null, null, "", List.of());
  }

  public static BlueprintContext of(
      Ledger ledger, long generation, Map<Reference, Outputs> references) {
    var entry = ledger.entry();
    return new BlueprintContext(
        ledger.address(),
        generation,
        references,
        entry.saved(),
        entry.proven() == null ? Outputs.NONE : entry.proven().outputs(),
        requireNonNullElse(entry.password(), Password.UNCHOSEN),
        entry.owner() == null ? null : entry.owner().claim(),
        entry.recorded(LedgerFact.ADOPTED_WITH).map(Json::read).orElse(null),
        entry.recorded(LedgerFact.ENDED_OVERLAP).orElse(""),
        new Requests(entry).received());
  }

  public Lineage lineage() {
    return new Lineage(address, saved);
  }

  public Outputs outputsOf(Reference reference) {
    return requireNonNull(
        references.get(reference), () -> reference + " is not among the references");
  }
}
