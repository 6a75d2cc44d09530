package dev.chandler.operator.credentials;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.chandler.core.Failure;
import dev.chandler.manifests.ObjectKey;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one holder's credentials fresh. */
final class Renewal {
  private static final Logger LOG = LoggerFactory.getLogger(Renewal.class);

  /**
   * The maximum backoff during an outage, which may end at any moment. The maximum after a refusal,
   * below, is longer because a person has to fix the cause.
   */
  private static final Duration IN_OUTAGE = Duration.ofSeconds(30);

  private static final Duration WHEN_REFUSED = Duration.ofMinutes(2);

  /** What all renewals share. */
  record Shared(
      RenewalMargin margin,
      InstantSource clock,
      RandomGenerator random,
      Counter issued,
      Counter failed) {}

  private final ObjectKey key;
  private final Shared shared;
  private final AtomicReference<Instant> due = new AtomicReference<>(Instant.MAX);
  private volatile @Nullable Instant busySince;
  private volatile @Nullable IssuedCredentials last;

  /** Credentials that have been issued, but not yet written to the Secret. */
  private volatile @Nullable IssuedCredentials unstored;

  private volatile @Nullable Failure trouble;
  private CredentialsHolder holder;
  private Instant retryAt = Instant.MIN;
  private int failures;
  private boolean stopped;

  Renewal(ObjectKey key, CredentialsHolder holder, Shared shared) {
    this.key = key;
    this.holder = holder;
    this.shared = shared;
  }

  /** See {@link Renewals#keep}. */
  synchronized void keep(CredentialsHolder latest) {
    if (!latest.terms().equals(holder.terms())) {
      last = null;
      unstored = null;
      recovered();
    }
    holder = latest;
    try {
      refresh();
    } catch (RuntimeException e) {
      // The Secret may lack the credentials that were just issued, so the timer retries too.
      due.accumulateAndGet(shared.clock().instant().plus(IN_OUTAGE), Comparators::min);
      throw e;
    }
  }

  /** Returns true if the renewal is due. Only one of several concurrent callers gets true. */
  boolean claimIfDue(Instant now) {
    var at = requireNonNull(due.get());
    return !at.isAfter(now) && due.compareAndSet(at, Instant.MAX);
  }

  synchronized void renew() {
    if (stopped) {
      return;
    }
    busySince = shared.clock().instant();
    try {
      refresh();
    } catch (RuntimeException e) {
      if (e != trouble) {
        LOG.warn("Could not renew the credentials of {}: {}", key, e.getMessage());
        due.set(backOff(IN_OUTAGE));
      }
    } finally {
      busySince = null;
    }
  }

  /** Stops renewing, and returns once no renewal is in progress. */
  synchronized void stop() {
    stopped = true;
  }

  /**
   * Brings the holder's credentials up to date. A damaged Secret gets new credentials, or gets the
   * previous ones back while STS issues none.
   */
  private void refresh() {
    var now = shared.clock().instant();
    var held = holder.held();
    var fresh =
        Stream.concat(held.stream(), Stream.ofNullable(unstored))
            .filter(it -> it.renewAt().isAfter(now))
            .findFirst()
            .or(() -> issue(now));
    var lease =
        fresh
            .or(() -> held)
            .or(() -> Optional.ofNullable(last))
            .filter(it -> it.grant().expires().isAfter(now));
    due.set(fresh.map(IssuedCredentials::renewAt).orElse(retryAt));
    last = held.orElse(last);
    unstored = fresh.orElse(null);
    holder.store(
        lease.orElseThrow(
            () ->
                requireNonNullElse(
                    trouble,
                    Failure.temporary(
                        "STS gave credentials that have expired; check this machine's clock"))));
    last = lease.orElse(last);
    unstored = null;
    if (fresh.isPresent()) {
      recovered();
    }
  }

  private Optional<IssuedCredentials> issue(Instant now) {
    if (now.isBefore(retryAt)) {
      return Optional.empty();
    }
    try {
      var grant = holder.issue();
      shared.issued().increment();
      return Optional.of(
          new IssuedCredentials(
              grant, shared.margin().renewAt(now, grant.expires(), shared.random())));
    } catch (Failure failure) {
      shared.failed().increment();
      retryAt = backOff(failure.isTemporary() ? IN_OUTAGE : WHEN_REFUSED);
      var before = trouble;
      trouble = failure;
      if (before == null || !before.message().equals(failure.message())) {
        holder.troubled(failure.message());
      }
      return Optional.empty();
    }
  }

  /**
   * Returns the time of the next attempt. The backoff doubles from one second, and jitter picks
   * between half and all of it.
   */
  private Instant backOff(Duration longest) {
    long pause = Math.min(1000L << Math.min(failures++, 10), longest.toMillis());
    return shared.clock().instant().plusMillis(shared.random().nextLong(pause / 2, pause));
  }

  private void recovered() {
    trouble = null;
    failures = 0;
    retryAt = Instant.MIN;
  }

  Optional<Instant> expires() {
    return Optional.ofNullable(last).map(it -> it.grant().expires());
  }

  boolean isFailing() {
    return trouble != null || unstored != null;
  }

  boolean hasBeenBusySince(Instant time) {
    var since = busySince;
    return since != null && since.isBefore(time);
  }
}
