package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Preset;
import dev.chandler.api.PresetSpec;
import dev.chandler.api.Status;
import dev.chandler.core.AccessLists;
import dev.chandler.core.Entry;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.PresetKind;
import dev.chandler.kinds.account.AccountRevisions;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Says which revision of its Account and of its Preset an object follows in one pass. Until its
 * turn comes it follows the one in its own Ledger, so its edits and repairs do not wait.
 *
 * @param basis what the object's last blueprint was made from
 */
record Pacing(
    KindType<?, ?> kind,
    ChandlerObject<?> object,
    Watches.Reader reader,
    Report report,
    Supplier<Optional<Entry.Basis>> basis) {
  /** The outputs of the Account or Preset that the object is to be given. */
  Outputs follow(ChandlerObject<?> source, Outputs newest) {
    var reference = new Reference(source.getKind(), source.getMetadata().getName());
    var key = Followers.key(reference.kind(), reference.name());
    var revision =
        source instanceof Preset
            ? PresetKind.revisionOf(newest.as(PresetSpec.class))
            : AccountRevisions.of(newest);
    var last = object.status().follows().getOrDefault(key, Status.Revisions.NONE);
    var hasIt = revision.equals(last.target()) || revision.equals(last.applied());
    if (!hasIt && last.failed() == null && !isHealthy()) {
      // Its trouble is its own, and must not stop the rollout for others.
      report.following(key, revision, false);
      return newest;
    }
    var waitsWith = requireNonNullElse(last.target(), requireNonNullElse(last.applied(), ""));
    var older =
        hasIt
                || waitsWith.isEmpty()
                || new Followers(reader, source, revision).isTurnOf(ObjectKey.of(object))
            ? Optional.<Outputs>empty()
            : basis.get().map(it -> it.references().get(reference.toString()));
    report.following(key, older.isPresent() ? waitsWith : revision, true);
    return older
        .map(
            it ->
                source instanceof Preset
                    ? presetWhileWaiting(it, newest)
                    : AccountRevisions.whileWaiting(it, newest))
        .orElse(newest);
  }

  private boolean isHealthy() {
    var status = object.status();
    return status.is(Status.READY)
        || (status.is(Status.AVAILABLE)
            && (status.hasReason(Reason.Planning.name())
                || status.hasReason(Reason.Applying.name())));
  }

  /** The older defaults, less the access that the newest have dropped. */
  private Outputs presetWhileWaiting(Outputs older, Outputs newest) {
    var defaults =
        AccessLists.narrowed(
            Json.convert(older, JsonNode.class).path("defaults"),
            Json.convert(newest, JsonNode.class).path("defaults"),
            kind.logic().accessFields());
    return newest.plus(Outputs.of(Map.of("defaults", defaults)));
  }
}
