package dev.chandler.tofu.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkerPoolsTest {
  private final WorkerPools lanes = new WorkerPools(4, 12);
  private final CountDownLatch end = new CountDownLatch(1);
  private final AtomicInteger running = new AtomicInteger();
  private final List<Thread> threads = new ArrayList<>();

  @AfterEach
  void endTheWork() throws InterruptedException {
    end.countDown();
    for (var thread : threads) {
      thread.join();
    }
  }

  @Test
  void slowAppliesLeaveRoomForChecksAndOtherApplies() {
    flood(work -> lanes.applySlowly("a", work));
    assertThat(running).hasValue(6);
    flood(work -> lanes.applySlowly("b", work));
    assertThat(running).hasValue(8);

    assertThat(lanes.check("a", () -> "checked")).isEqualTo("checked");
    assertThat(lanes.apply("a", () -> "applied")).isEqualTo("applied");
  }

  @Test
  void checksAndSlowAppliesTogetherLeaveAQuarter() {
    flood(work -> lanes.check("a", work));
    assertThat(running).hasValue(6);
    flood(work -> lanes.applySlowly("b", work));
    assertThat(running).hasValue(9);

    assertThat(lanes.plan("a", () -> "planned")).isEqualTo("planned");
    assertThat(lanes.apply("a", () -> "applied")).isEqualTo("applied");
  }

  /** Returns once each of many runs is either queued, or started and held. */
  private void flood(Consumer<Supplier<Boolean>> lane) {
    Supplier<Boolean> held =
        () -> {
          running.incrementAndGet();
          Uninterruptibles.awaitUninterruptibly(end);
          return true;
        };
    for (int i = 0; i < 20; i++) {
      var thread = Thread.ofPlatform().daemon().start(() -> lane.accept(held));
      threads.add(thread);
      await()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(2))
          .until(() -> thread.getState() == Thread.State.WAITING);
    }
  }
}
