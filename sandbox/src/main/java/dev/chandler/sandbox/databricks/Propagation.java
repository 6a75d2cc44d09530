package dev.chandler.sandbox.databricks;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tracks the changes in one account that have not yet reached every cache. */
final class Propagation {
  private record Pending(String before, String after, Map<Cache, Instant> due) {}

  private final InstantSource clock;
  private final Map<String, List<Pending>> pending = new HashMap<>();
  private Lag lag = Lag.NONE;

  Propagation(InstantSource clock) {
    this.clock = clock;
  }

  /** Switches to a new schedule of delays. All pending changes take effect at once. */
  void follow(Lag schedule) {
    lag = schedule;
    pending.clear();
  }

  Lag lag() {
    return lag;
  }

  /** Records that a stored fact has a new value, which each cache will see after its own delay. */
  void changed(Lag.Change change, String subject, String fact, String before, String after) {
    if (!lag.most().isPositive() || before.equals(after)) {
      return;
    }
    var now = clock.instant();
    var due = Maps.toMap(List.of(Cache.values()), it -> now.plus(lag.of(change, subject, it)));
    pending.computeIfAbsent(fact, _ -> new ArrayList<>()).add(new Pending(before, after, due));
  }

  /** Records a change to a fact that is either true or false. */
  void flipped(Lag.Change change, String subject, String fact, boolean holds) {
    changed(change, subject, fact, Boolean.toString(!holds), Boolean.toString(holds));
  }

  /** Returns the value of a fact as the given cache sees it now. */
  String seen(Cache cache, String fact, String stored) {
    var changes = pending.get(fact);
    if (changes == null) {
      return stored;
    }
    var now = clock.instant();
    return changes.reversed().stream()
        .filter(it -> !requireNonNull(it.due().get(cache)).isAfter(now))
        .map(Pending::after)
        .findFirst()
        .orElse(changes.getFirst().before());
  }

  boolean holds(Cache cache, String fact, boolean stored) {
    return Boolean.parseBoolean(seen(cache, fact, Boolean.toString(stored)));
  }

  /** Drops pending changes, so that a new object does not inherit those of a deleted namesake. */
  void forget(String factPrefix) {
    pending.keySet().removeIf(it -> it.startsWith(factPrefix));
  }

  /** Returns the times at which the recorded changes reach each cache. Some may be in the past. */
  Stream<Instant> arrivals() {
    return pending.values().stream()
        .flatMap(List::stream)
        .flatMap(it -> it.due().values().stream());
  }
}
