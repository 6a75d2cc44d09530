package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import dev.chandler.api.Status;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.reconciler.cluster.Consumers;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Chooses an object's password, and rotates it when that is due.
 *
 * <p>Each phase of a rotation is one write to the Ledger followed by a run of the stage pipeline,
 * so a rotation can resume after a restart at any point. A rotation starts only when all other work
 * is done, and {@link StageRuns} finishes it before reading a later spec.
 */
final class Rotation {
  private static final SecureRandom RANDOM = new SecureRandom();

  private static final String REFUSED = "refused";

  private final PasswordSources sources;
  private final PasswordRules rules;
  private final String request;
  private final Ledger ledger;
  private final Consumers consumers;
  private final InstantSource clock;
  private final ObjectMemory memory;
  private boolean changed;

  Rotation(
      PasswordSources sources,
      String request,
      Ledger ledger,
      Consumers consumers,
      InstantSource clock,
      ObjectMemory memory) {
    this.sources = sources;
    this.rules = sources.rules();
    this.request = request;
    this.ledger = ledger;
    this.consumers = consumers;
    this.clock = clock;
    this.memory = memory;
  }

  /**
   * Runs the stage pipeline repeatedly, until the password is settled or something must be waited
   * for. Each run publishes what it has proven.
   */
  Progress around(Supplier<Progress> stages, Status status) {
    if (ledger.entry().password() == null || !ledger.entry().served()) {
      chooseFirst();
    } else if (isBehind(ledger.entry(), status)) {
      catchUp(requireNonNull(status.password()));
    }
    while (true) {
      var progress = stages.get();
      if (progress instanceof Progress.Done done && done.outputs().is(Outputs.OVERLAP)) {
        var waiting =
            awaitUsers()
                .or(() -> awaitWindow(progress, "Both credentials work. Retiring the old one"));
        if (waiting.isPresent() || current().alone()) {
          return waiting.orElse(progress);
        }
        ledger.keep(current().retiringOlder());
        continue;
      }
      var next = next(progress).orElse(null);
      var waiting = awaitWindow(progress, "The new token").filter(_ -> next != null);
      if (next == null || waiting.isPresent()) {
        return waiting.orElse(progress);
      }
      keep(next, false);
      changed = true;
    }
  }

  /**
   * Whether the server has refused the password in the Secret, and a replacement is being applied.
   */
  static boolean isReplacingRefused(LedgerEntry entry) {
    return entry.recorded(LedgerFact.PASSWORD_REPLACED).filter(REFUSED::equals).isPresent();
  }

  /**
   * Whether the published password is newer than the Ledger's, as after the Ledger is restored from
   * a backup.
   */
  static boolean isBehind(LedgerEntry entry, Status status) {
    var published = status.password();
    var stored = entry.password();
    return published != null
        && stored != null
        && entry.served()
        && published.version() > stored.version()
        && published.since().compareTo(Instant.ofEpochSecond(stored.since()).toString()) >= 0;
  }

  /**
   * Starts a rotation for a Ledger that is out of date. The Secret keeps its password until the new
   * one works.
   */
  private void catchUp(Status.PasswordStatus published) {
    var next = sources.supplied().orElseGet(this::generated);
    ledger.record(LedgerFact.PASSWORD_REPLACED, "behind");
    ledger.keep(
        new Password(
            next.password(),
            next.username(),
            published.version() + 1,
            false,
            request,
            clock.instant().getEpochSecond(),
            0,
            false));
  }

  private PasswordSources.Given generated() {
    return new PasswordSources.Given(Password.generate(RANDOM), current().username());
  }

  /**
   * A replacement for a password that the server refused. Chandler replaces its own password only
   * once: if the replacement is refused too, the cause lies elsewhere. A password that came with an
   * adoption may be shared with others, so it is changed only when a person asks.
   */
  private Optional<PasswordSources.Given> afterRefusal() {
    var adopted = current().found() && (sources.spec().adopts() || ledger.entry().isAdopted());
    if (!isAsked()
        && (adopted || ledger.entry().recorded(LedgerFact.PASSWORD_REPLACED).isPresent())) {
      return Optional.empty();
    }
    ledger.record(LedgerFact.PASSWORD_REPLACED, REFUSED);
    return Optional.of(generated());
  }

  private boolean isAsked() {
    return !request.isEmpty() && !request.equals(current().request());
  }

  /**
   * Whether the cloud may have a password that the Secret lacks, for a service that accepts only
   * one password at a time. A login whose user name was supplied has only one, too.
   */
  static boolean isUnfinished(LedgerEntry entry, PasswordRules rules) {
    var binding = entry.proven() == null ? null : entry.proven().binding();
    return rules.publishedAs() != null
        && binding != null
        && entry.password() != null
        && (rules.grace() == null || (rules.withUsername() && entry.password().username() != null))
        && !entry.password().value().equals(binding.files().get(rules.publishedAs()));
  }

  /**
   * Waits while a change is pending, because ElastiCache would apply all deferred changes along
   * with a change of token.
   */
  private Optional<Progress> awaitWindow(Progress progress, String what) {
    return progress instanceof Progress.Done done && rules.grace() != null
        ? done.outputs()
            .text(Outputs.PENDING)
            .map(
                pending ->
                    Progress.Waiting.forEvent(
                        Reason.Rotating,
                        what
                            + " waits, since it would hurry "
                            + pending
                            + ". Set spec.applyImmediately to have both now"))
        : Optional.empty();
  }

  private void chooseFirst() {
    var current = ledger.entry().password();
    var given = sources.first(ledger.entry().served());
    if (given.isPresent()) {
      var found =
          sources
              .inUse()
              .map(given.get().password()::equals)
              .orElse(sources.spec().adopts() && !ledger.entry().served());
      if (current == null || !given.get().isSameAs(current) || found != current.found()) {
        keep(given.get(), found);
      }
    } else if (current == null) {
      keep(new PasswordSources.Given(Password.generate(RANDOM), null), false);
    }
  }

  /** The password to change to, if a change is due. */
  private Optional<PasswordSources.Given> next(Progress progress) {
    // The refused value may be the very login that the supplied Secret now corrects.
    var refused =
        rules.grace() == null
            && progress instanceof Progress.Stalled stalled
            && Set.of(Reason.CloudRefused, Reason.NameTaken).contains(stalled.reason());
    var wrong =
        progress instanceof Progress.Stalled stalled && stalled.reason() == Reason.LoginRefused;
    if (rules.suppliedIn() != null) {
      return refused || wrong || progress instanceof Progress.Done
          ? sources.supplied().filter(it -> !it.isSameAs(current()))
          : Optional.empty();
    }
    if (wrong) {
      return afterRefusal();
    }
    return progress instanceof Progress.Done done && isDue(done.outputs())
        ? Optional.of(generated())
        : Optional.empty();
  }

  private boolean isDue(Outputs outputs) {
    if (isAsked()) {
      return true;
    }
    // A scheduled rotation waits for a pending change, without saying so in the status.
    if (rules.every() == null
        || (rules.grace() != null && outputs.text(Outputs.PENDING).isPresent())) {
      return false;
    }
    var due = Instant.ofEpochSecond(current().since()).plus(rules.every());
    // Rotate at most once in each reconcile, however short the period.
    if (changed || due.isAfter(clock.instant())) {
      memory.requeueBy(due);
      return false;
    }
    return true;
  }

  /**
   * While two passwords work, waits first for the workloads to roll, and then for the grace period.
   */
  private Optional<Progress> awaitUsers() {
    var now = clock.instant();
    if (current().rolledAt() == 0) {
      var behind = consumers.behind(sources.object(), sources.spec().secret());
      if (!behind.isEmpty()) {
        return Optional.of(
            new Progress.Waiting(
                Reason.Rotating,
                "Both credentials work. Waiting for " + Joiner.on(", ").join(behind) + " to roll",
                memory.nextPoll(),
                null));
      }
      ledger.keep(current().rolledAt(now));
    }
    var end =
        Instant.ofEpochSecond(current().rolledAt())
            .plus(requireNonNullElse(rules.grace(), Duration.ZERO));
    return end.isAfter(now)
        ? Optional.of(
            new Progress.Waiting(Reason.Rotating, "Both credentials work until " + end, end, null))
        : Optional.empty();
  }

  private void keep(PasswordSources.Given next, boolean found) {
    var last = ledger.entry().password();
    ledger.keep(
        new Password(
            next.password(),
            next.username(),
            last == null ? 1 : last.version() + 1,
            found,
            request,
            clock.instant().getEpochSecond(),
            0,
            false));
  }

  private Password current() {
    return requireNonNull(ledger.entry().password());
  }
}
