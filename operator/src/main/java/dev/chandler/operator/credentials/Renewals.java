package dev.chandler.operator.credentials;

import dev.chandler.core.FairSemaphore;
import dev.chandler.manifests.ObjectKey;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * Renews all short-lived credentials, each according to its own expiry. Renewals run outside the
 * stage pipeline, so they never wait behind a plan.
 */
public final class Renewals {
  /**
   * The limit on concurrent renewals. It is high enough that a few hanging calls delay no other
   * renewal, and low enough to spare the API server.
   */
  private static final int AT_ONCE = 64;

  /**
   * A renewal that takes this long is stuck, because each of its calls has a far shorter deadline.
   */
  private static final Duration STUCK = Duration.ofMinutes(5);

  private final Map<ObjectKey, Renewal> renewals = new ConcurrentHashMap<>();
  private final FairSemaphore workers = new FairSemaphore(AT_ONCE);
  private final Renewal.Shared shared;

  /** The random generator must be thread-safe. */
  public Renewals(
      RenewalMargin margin, InstantSource clock, RandomGenerator random, MeterRegistry meters) {
    Function<String, Counter> calls =
        result ->
            Counter.builder("chandler.sts.calls")
                .description("Requests to STS for a pod's credentials")
                .tag("result", result)
                .register(meters);
    shared =
        new Renewal.Shared(margin, clock, random, calls.apply("issued"), calls.apply("failed"));
    Gauge.builder("chandler.credentials.held", renewals::size)
        .description("Credentials that are being kept fresh")
        .register(meters);
    Gauge.builder(
            "chandler.credentials.failing",
            () -> renewals.values().stream().filter(Renewal::isFailing).count())
        .description("Credentials whose last renewal failed")
        .register(meters);
    Gauge.builder("chandler.credentials.least.expiry", this::leastSecondsLeft)
        .baseUnit("seconds")
        .description("The least time that any credentials have left")
        .register(meters);
  }

  /**
   * Gives a holder working credentials now, unless it already has fresh ones, and renews them from
   * then on. Keeps retrying in the background after a failure.
   *
   * @throws Failure if the holder has no working credentials and none can be issued
   */
  public void keep(ObjectKey key, CredentialsHolder holder) {
    var renewal = renewals.computeIfAbsent(key, _ -> new Renewal(key, holder, shared));
    inTurn(key, () -> renewal.keep(holder));
  }

  /**
   * Stops renewing a holder's credentials. Nothing is written for the holder after this returns.
   */
  public void forget(ObjectKey key) {
    var renewal = renewals.remove(key);
    if (renewal != null) {
      renewal.stop();
    }
  }

  /** Stops renewing the credentials of every holder in a namespace. */
  public void forgetAllIn(String namespace) {
    renewals.keySet().stream().filter(it -> it.namespace().equals(namespace)).forEach(this::forget);
  }

  /** Hands each renewal that is due to the executor, so that a slow one delays no other. */
  public void renewDue(Executor executor) {
    var now = shared.clock().instant();
    renewals.forEach(
        (key, renewal) -> {
          if (renewal.claimIfDue(now)) {
            executor.execute(() -> inTurn(key, renewal::renew));
          }
        });
  }

  /** Returns the key of a renewal that is stuck, if there is one. */
  public Optional<ObjectKey> stuck() {
    var longAgo = shared.clock().instant().minus(STUCK);
    return renewals.entrySet().stream()
        .filter(it -> it.getValue().hasBeenBusySince(longAgo))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private void inTurn(ObjectKey key, Runnable work) {
    workers.run(
        key.namespace(),
        () -> {
          key.concerning(work);
          return true;
        });
  }

  private double leastSecondsLeft() {
    var now = shared.clock().instant();
    return renewals.values().stream()
        .flatMap(it -> it.expires().stream())
        .mapToDouble(it -> (double) Duration.between(now, it).toSeconds())
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }
}
