package dev.chandler.bench.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.databricks.sdk.core.error.platform.PermissionDenied;
import dev.chandler.sandbox.databricks.JournalEntry;
import dev.chandler.sandbox.databricks.Simulator;
import dev.chandler.sandbox.databricks.inprocess.VirtualAws;
import dev.chandler.sandbox.databricks.inprocess.VirtualClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Unless the simulator fails the report's own order, passing against it proves nothing. */
class ControlTest {
  private static final Duration LAG = Duration.ofSeconds(30);
  private static final long SEED = 87;

  private final VirtualClock clock = new VirtualClock();
  private final VirtualAws aws = new VirtualAws(clock);
  private final Simulator simulator = new Simulator("secret", aws, clock);

  @Test
  void theOriginalOrderGetsTheReportsErrorAndASecondApplyWorks() {
    simulator.lag(LAG, SEED);
    var order = new OriginalOrder(simulator, aws, clock);

    var error = order.apply().orElseThrow();
    assertThat(error)
        .isInstanceOf(PermissionDenied.class)
        .hasMessage("User does not have CREATE CATALOG on Metastore 'test-us-west-2'.");
    assertThat(error.getErrorCode()).isEqualTo("PERMISSION_DENIED");

    int before = simulator.writes().size();
    clock.advance(LAG);
    assertThat(order.apply()).isEmpty();
    assertThat(simulator.writes().stream().skip(before).map(JournalEntry::name))
        .containsExactly("test-cat", "test-cat.gold", "test-cat.silver", "test-cat.bronze");
  }

  @Test
  void withNoLagTheOriginalOrderWorks() {
    assertThat(new OriginalOrder(simulator, aws, clock).apply()).isEmpty();
    assertThat(simulator.nextEffect()).isEmpty();
  }
}
