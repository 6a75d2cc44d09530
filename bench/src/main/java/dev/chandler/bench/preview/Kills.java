package dev.chandler.bench.preview;

import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.bench.measure.ProviderWaits;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import org.awaitility.Awaitility;

/**
 * Kills the operator while the cloud holds one of its writes, so that no kill can miss the work.
 * Half of the writes have taken effect by then, and the others never do.
 */
final class Kills {
  private final BenchmarkSandbox benchSandbox;
  private final Random random = new Random(1);
  private int count;

  Kills(BenchmarkSandbox benchSandbox) {
    this.benchSandbox = benchSandbox;
  }

  int count() {
    return count;
  }

  /**
   * Starts some work, kills the operator at a random one of its calls, and starts it again.
   *
   * @param actions a regular expression for the calls
   * @param calls how many such calls the work makes at least
   */
  void during(String actions, int calls, Runnable start) throws IOException, InterruptedException {
    // A round has two kills, so this gives creation and deletion both effects in turn.
    var effect =
        (count + count / 2) % 2 == 0 ? Fault.Effect.STALL_REPLY : Fault.Effect.STALL_AND_DROP;
    var fault = Fault.of(effect, actions, "").after(random.nextInt(calls)).limitedTo(1);
    try (var held = benchSandbox.sandbox().gateway().inject(fault)) {
      start.run();
      Awaitility.await(actions).atMost(Duration.ofMinutes(2)).until(() -> held.hits() == 1);
      var operator = benchSandbox.process("operator");
      operator.destroyForcibly();
      Awaitility.await().until(() -> operator.info().command().isEmpty());
    }
    count++;
    benchSandbox.up(ProviderWaits.NONE);
  }
}
