package dev.chandler.reconciler;

import com.google.common.collect.Comparators;
import dev.chandler.api.Annotations;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerFact;
import dev.chandler.manifests.MoveIntent;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Deletes a throwaway object when its namespace's ttl ends. The deletion always comes a full notice
 * after a warning, even if the ttl was shortened or the operator was down at the time.
 */
record Expiry<S>(Pipelines<S> pipelines, ThrowawayMark<S> mark) {
  private static final Duration LONGEST_NOTICE = Duration.ofDays(1);

  /** The notice is this part of the time that the namespace has lived, or is to live. */
  private static final int NOTICE_SHARE = 4;

  /**
   * A warning that has been given. Times are in seconds since the epoch.
   *
   * @param expiry the end of the ttl at that time; another one needs a warning of its own
   */
  private record Warning(long expiry, long deletion) {}

  /** Brings the status up to date, and warns if it is time to. Returns whether to delete now. */
  boolean isDue(Ledger ledger) {
    var namespace = mark.namespace().orElse(null);
    var expiry = namespace == null ? null : namespace.expiry().orElse(null);
    if (namespace == null || expiry == null) {
      return postpone(ledger);
    }
    var now = pipelines.environment().clock().instant().truncatedTo(ChronoUnit.SECONDS);
    var notice =
        Comparators.min(
            LONGEST_NOTICE,
            Duration.between(namespace.created(), Comparators.max(expiry, now))
                .dividedBy(NOTICE_SHARE)
                .truncatedTo(ChronoUnit.SECONDS));
    var warnFrom = expiry.minus(notice);
    if (isPaused(ledger, now.isBefore(warnFrom))) {
      return postpone(ledger);
    }
    if (now.isBefore(warnFrom)) {
      ledger.record(LedgerFact.EXPIRY_WARNING, null);
      return await(warnFrom, expiry);
    }
    var deletion =
        warned(ledger, expiry)
            .orElseGet(() -> warn(ledger, expiry, Comparators.max(expiry, now.plus(notice))));
    return !now.isBefore(deletion) || await(deletion, deletion);
  }

  /** Whether the object must outlast its ttl. Finding its residents reads their Ledgers. */
  private boolean isPaused(Ledger ledger, boolean isEarly) {
    var stored = pipelines.stored();
    return pipelines.isSuspended()
        || new MoveIntent(stored.object()).to().isPresent()
        || (!isEarly
            && new Residents(ledger, mark.cluster(), pipelines.reader(), pipelines.environment())
                .lasting()
                .isPresent());
  }

  private boolean postpone(Ledger ledger) {
    ledger.record(LedgerFact.EXPIRY_WARNING, null);
    pipelines.status().throwaway(new Status.Throwaway(null));
    return false;
  }

  private boolean await(Instant next, Instant deletion) {
    pipelines.memory().requeueBy(next);
    pipelines.status().throwaway(new Status.Throwaway(deletion.toString()));
    return false;
  }

  private static Optional<Instant> warned(Ledger ledger, Instant expiry) {
    return ledger
        .entry()
        .recorded(LedgerFact.EXPIRY_WARNING)
        .map(it -> Json.read(it, Warning.class))
        .filter(it -> it.expiry() == expiry.getEpochSecond())
        .map(it -> Instant.ofEpochSecond(it.deletion()));
  }

  /** The Event comes first, so that a crash repeats the warning and never skips it. */
  private Instant warn(Ledger ledger, Instant expiry, Instant deletion) {
    pipelines
        .environment()
        .events()
        .warning(
            pipelines.stored().object(),
            "Expiring",
            "It is throwaway, and its ttl will destroy it and its data at %s. For more time, give the namespace the annotation %s with a later date. To keep it, set spec.deletionPolicy to Retain"
                .formatted(deletion, Annotations.KEEP_UNTIL));
    ledger.record(
        LedgerFact.EXPIRY_WARNING,
        Json.write(new Warning(expiry.getEpochSecond(), deletion.getEpochSecond())));
    return deletion;
  }
}
