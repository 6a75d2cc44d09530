package dev.chandler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Thorough;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the benchmarks that use the product's internals, at their smallest. Each fails unless both
 * sides did the same work. No speed is asserted.
 */
@Thorough
@Isolated
class BenchmarksTest {
  @ParameterizedTest
  @CsvSource({"engine --pairs=1, 3", "fleet 2 --pairs=1, 3"})
  void aBenchmarkRunsToItsEnd(String arguments, int rows) {
    var dev = Rig.CHECKOUT.resolve("dev").toString();

    var outcome =
        Outcome.of(Map.of(), "", List.of("sh", "-c", "\"$0\" bench -o json " + arguments, dev));

    assertThat(Json.read(outcome.ok())).hasSize(rows);
  }
}
