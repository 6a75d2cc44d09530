package dev.chandler.reconciler.simulation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.chandler.reconciler.memory.ScriptedCloud;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Plays random schedules of edits, faults and accidents against the real reconciler. Each schedule
 * follows from its seed alone. To play one again: {@code ./dev simulate 1 SEED}.
 */
class SimulationTest {
  private static final int SCHEDULES = Integer.getInteger("chandler.schedules", 200);
  private static final int FIRST_SEED = Integer.getInteger("chandler.seed", 1);

  private final Set<ScriptedCloud.Verb> exercised = ConcurrentHashMap.newKeySet();

  @Test
  void noScheduleBreaksARule() {
    var failing =
        IntStream.range(FIRST_SEED, FIRST_SEED + SCHEDULES)
            .parallel()
            .filter(seed -> brokenRule(schedule(seed)).isPresent())
            .findFirst();

    if (failing.isPresent()) {
      var shrunk = shrink(schedule(failing.getAsInt()));
      fail(
          "Seed %d breaks a rule: %s%nShrunk to:%n%s",
          failing.getAsInt(),
          brokenRule(shrunk).orElseThrow(),
          shrunk.stream().map(it -> "  " + it).collect(joining("\n")));
    }
    if (SCHEDULES >= 1000) {
      assertThat(exercised)
          .as("what the schedules made the operator do")
          .containsExactlyInAnyOrder(ScriptedCloud.Verb.values());
    }
  }

  private static List<Move> schedule(int seed) {
    return Move.schedule(new SplittableRandom(seed));
  }

  private Optional<String> brokenRule(List<Move> schedule) {
    try {
      exercised.addAll(Simulation.play(schedule));
      return Optional.empty();
    } catch (AssertionError | RuntimeException broken) {
      return Optional.of(broken.toString());
    }
  }

  /** Drops moves for as long as the schedule still fails. */
  private List<Move> shrink(List<Move> schedule) {
    for (int i = schedule.size() - 1; i >= 0; i--) {
      var shorter = new ArrayList<>(schedule);
      shorter.remove(i);
      if (brokenRule(shorter).isPresent()) {
        return shrink(shorter);
      }
    }
    return schedule;
  }
}
