package dev.chandler.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PeriodicJobTest {
  private static final Duration FIRST = Duration.ofMinutes(5);
  private static final Duration INTERVAL = Duration.ofHours(1);
  private static final Duration A_SECOND = Duration.ofSeconds(1);

  private final List<Thread> threads = new ArrayList<>();
  private final AtomicInteger runs = new AtomicInteger();
  private final AtomicInteger interruptions = new AtomicInteger();
  private final CountDownLatch mayEnd = new CountDownLatch(1);
  private Instant now = Instant.EPOCH;

  private PeriodicJob job(Runnable work) {
    return new PeriodicJob(
        "The job",
        new PeriodicJob.Schedule(FIRST, INTERVAL),
        () -> now,
        () -> {
          runs.incrementAndGet();
          work.run();
        },
        run -> {
          threads.add(Thread.ofVirtual().unstarted(run));
          return threads.getLast();
        });
  }

  private void block() {
    try {
      mayEnd.await();
    } catch (InterruptedException e) {
      interruptions.incrementAndGet();
    }
  }

  private void startAfter(Duration time, PeriodicJob job) {
    now = now.plus(time);
    job.startIfDue();
  }

  private void awaitEnd() {
    threads.forEach(it -> Uninterruptibles.joinUninterruptibly(it, Duration.ofSeconds(30)));
    assertThat(threads).noneMatch(Thread::isAlive);
  }

  private int runsAfter(Duration time, PeriodicJob job) {
    startAfter(time, job);
    awaitEnd();
    return runs.get();
  }

  @Test
  void runsOnlyWhenItIsDueAndMakesUpForNoMissedRun() {
    var job = job(() -> {});

    assertThat(runsAfter(FIRST.minus(A_SECOND), job)).isZero();
    assertThat(runsAfter(A_SECOND, job)).isEqualTo(1);
    assertThat(runsAfter(INTERVAL.minus(A_SECOND), job)).isEqualTo(1);
    assertThat(runsAfter(A_SECOND, job)).isEqualTo(2);
    assertThat(runsAfter(INTERVAL.multipliedBy(10), job)).isEqualTo(3);
    assertThat(runsAfter(A_SECOND, job)).isEqualTo(3);
  }

  @Test
  void aRunThatFallsDueWaitsForTheLastToEnd() {
    var job = job(this::block);
    startAfter(FIRST, job);

    startAfter(INTERVAL, job);
    job.startIfIdle(() -> {});
    assertThat(threads).hasSize(1);

    mayEnd.countDown();
    awaitEnd();
    assertThat(runsAfter(Duration.ZERO, job)).isEqualTo(2);
  }

  @Test
  void otherWorkDelaysARunOnlyWhileItLasts() {
    var job = job(() -> {});
    job.startIfIdle(this::block);

    startAfter(FIRST, job);
    assertThat(threads).hasSize(1);

    mayEnd.countDown();
    awaitEnd();
    assertThat(runsAfter(Duration.ZERO, job)).isEqualTo(1);
  }

  @Test
  void aJobThatThrowsRunsAgainAtItsNextTime() {
    var job =
        job(
            () -> {
              throw new IllegalStateException("The API server did not answer");
            });

    assertThat(runsAfter(FIRST, job)).isEqualTo(1);
    assertThat(runsAfter(A_SECOND, job)).isEqualTo(1);
    assertThat(runsAfter(INTERVAL, job)).isEqualTo(2);
  }

  @Test
  void closingInterruptsTheRunAndStartsNoOther() {
    var job = job(this::block);
    startAfter(FIRST, job);

    job.close();
    awaitEnd();
    startAfter(INTERVAL, job);
    job.startIfIdle(() -> {});

    assertThat(interruptions).hasValue(1);
    assertThat(threads).hasSize(1);
  }
}
