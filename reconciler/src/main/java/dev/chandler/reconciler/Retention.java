package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.api.ManagedSpec;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.SelectorFields;
import java.util.Map;
import java.util.Optional;

/**
 * Ensures that an adopted resource is deleted only if a person asked for that, and never because of
 * a default.
 */
record Retention(ChandlerObject<?> object, JsonNode written) {
  static final String BY_POLICY = "its deletionPolicy is Retain";
  static final String ONLY_REPORTS = "its spec.drift is Report";

  private static final String FIELD = "deletionPolicy";

  /**
   * Migrates a Ledger that has no owner yet, by recording the facts that later reconciles need.
   * Such a Ledger may come from a release whose CRD wrote {@code Delete} into every spec, and in
   * which an adoption left no trace but its approval.
   */
  static void migrate(Ledger ledger, KindType<?, ?> kind) {
    var entry = ledger.entry();
    var deletesByDefault =
        Json.convert(Map.of(), kind.specType()) instanceof ManagedSpec spec
            && spec.deletionPolicy() == DeletionPolicy.Delete;
    if (entry.owner() != null || entry.basis() == null || !deletesByDefault) {
      return;
    }
    var spec = entry.basis().spec();
    ledger.record(LedgerFact.POLICY_MAY_BE_DEFAULT, "");
    var unmarked =
        entry.proven() != null && entry.proven().outputs().text(Outputs.ADOPTED).isEmpty();
    if (unmarked
        && (spec.is("adopt") || (spec.text("name").isPresent() && entry.hasSpentApproval()))) {
      ledger.save(Map.of(Outputs.ADOPTED, ""));
    }
  }

  /**
   * Notes whether the written policy is something other than {@code Delete}. Once it has been, a
   * later {@code Delete} is a person's choice and not a default.
   */
  void observe(Ledger ledger) {
    if (!written.path(FIELD).asText().equals(DeletionPolicy.Delete.name())) {
      ledger.record(LedgerFact.POLICY_MAY_BE_DEFAULT, null);
    }
  }

  /**
   * Why the resource must be kept although the policy is {@code Delete}. Empty if it may be
   * deleted.
   */
  Optional<String> reasonToKeep(LedgerEntry entry) {
    if (entry.isBound()) {
      return Optional.of("it was only bound, and never adopted");
    }
    var asked =
        written.has(FIELD)
            && (entry.recorded(LedgerFact.POLICY_MAY_BE_DEFAULT).isEmpty() || isInAManifest());
    return Optional.of("it was adopted, and its manifest does not say deletionPolicy: Delete")
        .filter(_ -> entry.isAdopted() && !asked);
  }

  /**
   * Whether an applied manifest set the policy. A field that the API server filled in is owned by
   * no applier.
   */
  private boolean isInAManifest() {
    var lastApplied = object.annotation(SelectorFields.LAST_APPLIED);
    return lastApplied.contains("\"" + FIELD + "\":\"Delete\"")
        || object.getMetadata().getManagedFields().stream()
            .anyMatch(
                it ->
                    "Apply".equals(it.getOperation())
                        && Json.convert(it, JsonNode.class)
                            .at("/fieldsV1/f:spec")
                            .has("f:" + FIELD));
  }
}
