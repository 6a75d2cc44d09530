package dev.chandler.runtime.leader;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs some work while this replica holds a Lease, and rejoins leader election whenever the replica
 * loses the Lease.
 */
public final class LeaderElection<T extends AutoCloseable> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
  private static final Duration LEASE = Duration.ofSeconds(15);
  private static final Duration RENEW_WITHIN = Duration.ofSeconds(10);
  private static final Duration RETRY = Duration.ofSeconds(2);
  private static final Duration LOOK = Duration.ofMillis(100);

  /**
   * The Lease to compete for, and the name under which this replica competes.
   *
   * @param identity must differ from the identity of every other replica
   */
  public record Candidate(String namespace, String lease, String identity) {}

  /** Starts the leader's work for one term of leadership. */
  @FunctionalInterface
  public interface Start<T> {
    /**
     * Starts the work. The work can ask {@code lasts} whether this replica still leads, which
     * matters because another replica may take over while this process is paused.
     */
    T begin(BooleanSupplier lasts) throws IOException;
  }

  private record Term<T>(T work, BooleanSupplier lasts, AtomicBoolean over) {}

  private final KubernetesClient client;
  private final Candidate candidate;
  private final TimedLock lock;
  private final Start<T> start;

  /**
   * Starts and ends terms. The election's own thread cannot do that, because it must keep renewing
   * the Lease meanwhile.
   */
  private final ScheduledExecutorService executor =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

  private volatile CompletableFuture<?> election;
  private volatile @Nullable Term<T> term;
  private boolean closed;

  /** Joins leader election. */
  public LeaderElection(KubernetesClient client, Candidate candidate, Start<T> start) {
    this.client = client;
    this.candidate = candidate;
    this.lock = new TimedLock(candidate);
    this.start = start;
    this.election = joinElection();
    var _ =
        executor.scheduleWithFixedDelay(this::settle, 0, LOOK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Returns the running work, or empty if this replica is not the leader. */
  public Optional<T> work() {
    return Optional.ofNullable(term).map(Term::work);
  }

  private CompletableFuture<?> joinElection() {
    var config =
        new LeaderElectionConfigBuilder()
            .withName(candidate.lease())
            .withLock(lock)
            .withLeaseDuration(LEASE)
            .withRenewDeadline(RENEW_WITHIN)
            .withRetryPeriod(RETRY)
            .withReleaseOnCancel()
            .withLeaderCallbacks(new LeaderCallbacks(() -> {}, lock::lapse, _ -> {}));
    var started = client.leaderElector().withConfig(config.build()).build().start();
    var _ =
        started.whenCompleteAsync(
            (_, _) -> standAgain(),
            CompletableFuture.delayedExecutor(
                RETRY.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread));
    return started;
  }

  private synchronized void standAgain() {
    if (!closed) {
      election = joinElection();
    }
  }

  private synchronized void settle() {
    var last = term;
    if (last != null && !last.lasts().getAsBoolean()) {
      last.over().set(true);
      LOG.warn("{} has lost the Lease {}", candidate.identity(), candidate.lease());
      resign();
    }
    if (term == null && !closed) {
      lock.tenure().ifPresent(this::lead);
    }
  }

  private void lead(BooleanSupplier tenure) {
    var over = new AtomicBoolean();
    BooleanSupplier lasts = () -> !over.get() && tenure.getAsBoolean();
    try {
      term = new Term<>(start.begin(lasts), lasts, over);
      LOG.info("{} now leads", candidate.identity());
    } catch (IOException | RuntimeException e) {
      LOG.error(
          "{} could not start as the leader, and has given up the Lease", candidate.identity(), e);
      over.set(true);
      election.cancel(true);
      lock.lapse();
    }
  }

  private void resign() {
    var last = term;
    term = null;
    if (last == null) {
      return;
    }
    try {
      last.work().close();
    } catch (Exception e) {
      LOG.warn("The leader's work did not stop cleanly", e);
    } finally {
      last.over().set(true);
    }
  }

  /**
   * Stops the work and then releases the Lease, so the replica still leads while the work finishes.
   */
  @Override
  public synchronized void close() {
    closed = true;
    executor.shutdown();
    resign();
    election.cancel(true);
  }

  /**
   * A lock that remembers when it last renewed the Lease. It uses a clock that keeps running while
   * the process is paused.
   */
  private static final class TimedLock extends LeaseLock {
    /**
     * An unbroken period of holding the Lease. The number rises after each gap, because another
     * replica may have led during the gap.
     */
    private record Hold(long number, long until) {
      boolean isFresh() {
        return System.nanoTime() - until < 0;
      }
    }

    private volatile Hold hold = new Hold(0, System.nanoTime());

    TimedLock(Candidate candidate) {
      super(candidate.namespace(), candidate.lease(), candidate.identity());
    }

    /**
     * Returns a test of whether this replica has held the Lease without a gap since this call.
     * Returns empty if the replica does not hold the Lease now.
     */
    Optional<BooleanSupplier> tenure() {
      var first = hold;
      return Optional.<BooleanSupplier>of(
              () -> {
                var now = hold;
                return now.number() == first.number() && now.isFresh();
              })
          .filter(BooleanSupplier::getAsBoolean);
    }

    void lapse() {
      hold = new Hold(hold.number(), System.nanoTime());
    }

    @Override
    public synchronized void create(KubernetesClient client, LeaderElectionRecord record) {
      timed(record, () -> super.create(client, record));
    }

    @Override
    public synchronized void update(KubernetesClient client, LeaderElectionRecord record) {
      timed(record, () -> super.update(client, record));
    }

    private void timed(LeaderElectionRecord record, Runnable write) {
      if (!identity().equals(record.getHolderIdentity())) {
        lapse();
        write.run();
        return;
      }
      var before = hold;
      var next =
          new Hold(
              before.number() + (before.isFresh() ? 0 : 1),
              System.nanoTime() + RENEW_WITHIN.toNanos());
      write.run();
      hold = next;
    }
  }
}
