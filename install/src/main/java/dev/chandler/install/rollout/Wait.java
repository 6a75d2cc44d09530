package dev.chandler.install.rollout;

import dev.chandler.core.CommandFailure;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Waits for one step, up to a time limit, and prints what it is waiting for whenever that changes.
 */
public record Wait(Duration limit, PrintWriter out, BooleanSupplier cancelled) {

  /** Returns a copy that gives up as soon as {@code cancel} is true. */
  public Wait unless(BooleanSupplier cancel) {
    return new Wait(limit, out, cancel);
  }

  /**
   * Waits for a step. The function returns what is being waited for, or empty once the step is
   * done.
   */
  public void until(Supplier<Optional<String>> awaited) {
    var last = new AtomicReference<>("");
    try {
      Awaitility.await()
          .pollInSameThread()
          .dontCatchUncaughtExceptions()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(300))
          .atMost(limit)
          .until(
              () -> {
                if (cancelled.getAsBoolean()) {
                  throw new CommandFailure("interrupted");
                }
                var now = awaited.get();
                now.filter(it -> !it.equals(last.getAndSet(it)))
                    .ifPresent(it -> out.println("Waiting: " + it));
                return now.isEmpty();
              });
    } catch (ConditionTimeoutException e) {
      throw new CommandFailure("gave up after " + limit.toSeconds() + " s: " + last.get());
    }
  }
}
