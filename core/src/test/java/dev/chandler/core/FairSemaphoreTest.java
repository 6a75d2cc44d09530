package dev.chandler.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class FairSemaphoreTest {
  @Test
  void tenantsTakeTurns() throws InterruptedException {
    var workers = new FairSemaphore(1);
    var order = new CopyOnWriteArrayList<String>();
    var threads = new ArrayList<Thread>();
    workers.run(
        "first",
        () -> {
          for (var tenant : List.of("big", "big", "big", "small")) {
            threads.add(
                Thread.startVirtualThread(() -> workers.run(tenant, () -> order.add(tenant))));
            await()
                .pollInterval(Duration.ofMillis(5))
                .until(() -> workers.queued() == threads.size());
          }
          return order;
        });
    for (var thread : threads) {
      thread.join();
    }

    assertThat(order).containsExactly("big", "small", "big", "big");
  }

  @Test
  @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void workThatFailsFreesItsWorker() {
    var workers = new FairSemaphore(1);

    assertThatThrownBy(() -> workers.run("a", () -> List.of().getFirst()))
        .isInstanceOf(NoSuchElementException.class);
    assertThat(workers.run("a", () -> "ran")).isEqualTo("ran");
  }

  @Test
  @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aTenantThatHasItsShareLeavesTheRestToOthers() throws InterruptedException {
    var workers = new FairSemaphore(2, 1);
    var order = new CopyOnWriteArrayList<String>();

    var second =
        workers.run(
            "big",
            () -> {
              var thread =
                  Thread.startVirtualThread(() -> workers.run("big", () -> order.add("big")));
              await().pollInterval(Duration.ofMillis(5)).until(() -> workers.queued() == 1);
              workers.run("small", () -> order.add("small"));
              assertThat(workers.queued()).isOne();
              return thread;
            });
    second.join();

    assertThat(order).containsExactly("small", "big");
  }
}
