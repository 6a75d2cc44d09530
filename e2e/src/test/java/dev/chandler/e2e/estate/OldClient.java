package dev.chandler.e2e.estate;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** An app that keeps working with the credentials that it had, and notes whatever fails. */
final class OldClient implements AutoCloseable {
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final AtomicInteger rounds = new AtomicInteger();

  OldClient(Runnable work) {
    work.run();
    var _ =
        timer.scheduleWithFixedDelay(
            () -> {
              try {
                work.run();
                rounds.incrementAndGet();
              } catch (RuntimeException | AssertionError e) {
                failures.add(e);
              }
            },
            0,
            500,
            TimeUnit.MILLISECONDS);
  }

  /** Waits for a round that starts after this call, and checks that none has ever failed. */
  void assertNeverFailed() {
    int before = rounds.get();
    eventually().until(() -> rounds.get() > before + 1 || !failures.isEmpty());
    assertThat(failures).isEmpty();
  }

  @Override
  public void close() {
    timer.close();
  }
}
