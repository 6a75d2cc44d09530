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

/** Does some work while this replica holds a Lease, and stands again whenever it loses that. */
public final class LeaderElection<T extends AutoCloseable> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
  private static final Duration LEASE = Duration.ofSeconds(15);
  private static final Duration RENEW_WITHIN = Duration.ofSeconds(10);
  private static final Duration RETRY = Duration.ofSeconds(2);
  private static final Duration LOOK = Duration.ofMillis(100);

  /**
   * A Lease, and who stands for it.
   *
   * @param identity unlike that of any other replica
   */
  public record Seat(String namespace, String lease, String identity) {}

  /** Begins a term. */
  @FunctionalInterface
  public interface Start<T> {
    /**
     * The work is told how to ask whether the term lasts: a paused process may have been replaced.
     */
    T begin(BooleanSupplier lasts) throws IOException;
  }

  private record Term<T>(T work, BooleanSupplier lasts, AtomicBoolean over) {}

  private final KubernetesClient client;
  private final Seat seat;
  private final TimedLock lock;
  private final Start<T> start;

  /** Not the election's thread, which must go on renewing while a term begins or ends. */
  private final ScheduledExecutorService steward =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

  private volatile CompletableFuture<?> election;
  private volatile @Nullable Term<T> term;
  private boolean closed;

  /** Stands for election. */
  public LeaderElection(KubernetesClient client, Seat seat, Start<T> start) {
    this.client = client;
    this.seat = seat;
    this.lock = new TimedLock(seat);
    this.start = start;
    this.election = stand();
    var _ = steward.scheduleWithFixedDelay(this::settle, 0, LOOK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Present while it leads. */
  public Optional<T> work() {
    return Optional.ofNullable(term).map(Term::work);
  }

  private CompletableFuture<?> stand() {
    var config =
        new LeaderElectionConfigBuilder()
            .withName(seat.lease())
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
      election = stand();
    }
  }

  private synchronized void settle() {
    var last = term;
    if (last != null && !last.lasts().getAsBoolean()) {
      last.over().set(true);
      LOG.warn("{} has lost the Lease {}", seat.identity(), seat.lease());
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
      LOG.info("{} now leads", seat.identity());
    } catch (IOException | RuntimeException e) {
      LOG.error("{} could not start as the leader, and has given up the Lease", seat.identity(), e);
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

  /** Stops the work, which still leads while it finishes, and then hands the Lease on. */
  @Override
  public synchronized void close() {
    closed = true;
    steward.shutdown();
    resign();
    election.cancel(true);
  }

  /** Remembers, by a clock that runs on while the process is stopped, when it last renewed. */
  private static final class TimedLock extends LeaseLock {
    /** The number rises after each gap, in which another may have led. */
    private record Hold(long number, long until) {
      boolean isFresh() {
        return System.nanoTime() - until < 0;
      }
    }

    private volatile Hold hold = new Hold(0, System.nanoTime());

    TimedLock(Seat seat) {
      super(seat.namespace(), seat.lease(), seat.identity());
    }

    /** If it holds the Lease: a test of whether it still does, and has all along. */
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
