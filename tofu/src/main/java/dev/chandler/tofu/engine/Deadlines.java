package dev.chandler.tofu.engine;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * How long an OpenTofu command, and its calls to the provider, may take.
 *
 * @param plan the limit for a plan, and for every other command that changes nothing
 * @param slowApply the limit for applying a cache, a database, a Kafka cluster or an OpenTofu
 *     module
 */
public record Deadlines(Duration plan, Duration slowApply) {
  public static final Deadlines USUAL = new Deadlines(Duration.ofMinutes(5), Duration.ofHours(6));

  private static final Duration LONGEST_QUICK_APPLY = Duration.ofMinutes(30);

  Duration apply(boolean slow) {
    return slow ? slowApply : Comparators.min(slowApply, LONGEST_QUICK_APPLY);
  }
}
