package dev.chandler.sdk.watch;

import dev.chandler.sdk.Schedule;
import dev.chandler.sdk.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Decides when schedules are due. Each schedule has a record, {@code <runs so far> <time of the
 * last slot>}. Before the first run, the time is when the schedule was first seen. A run is claimed
 * in the record before it starts, so even two leaders would not both run it.
 */
record ScheduleClock(Store.Backend records) {
  private record Entry(long runs, Instant last) {
    static Entry parse(String text) {
      int space = text.indexOf(' ');
      return new Entry(
          Long.parseLong(text.substring(0, space)), Instant.parse(text.substring(space + 1)));
    }

    Instant due(Schedule schedule) {
      var next = last.plus(schedule.interval());
      return schedule.start().filter(it -> runs == 0 || it.isAfter(next)).orElse(next);
    }

    @Override
    public String toString() {
      return runs + " " + last;
    }
  }

  /** Claims a run if one is due. Returns true if the caller must now run it. */
  boolean claim(String key, Schedule schedule, Instant now) {
    var cached = records.read().get(key);
    if (cached != null && !isDue(Entry.parse(cached), schedule, now)) {
      return false;
    }
    var claimed = new AtomicBoolean();
    var _ =
        records.update(
            all -> {
              var entry = Entry.parse(all.getOrDefault(key, new Entry(0, now).toString()));
              claimed.set(isDue(entry, schedule, now));
              var changed = new HashMap<>(all);
              changed.put(key, (claimed.get() ? advanced(entry, schedule, now) : entry).toString());
              return Map.copyOf(changed);
            });
    return claimed.get();
  }

  private static boolean isDue(Entry entry, Schedule schedule, Instant now) {
    return entry.runs() < schedule.completions() && !entry.due(schedule).isAfter(now);
  }

  /**
   * Advances the record to the latest slot that has passed, so that a late run does not shift later
   * runs.
   */
  private static Entry advanced(Entry entry, Schedule schedule, Instant now) {
    var due = entry.due(schedule);
    long missed = Duration.between(due, now).dividedBy(schedule.interval());
    return new Entry(entry.runs() + 1, due.plus(schedule.interval().multipliedBy(missed)));
  }
}
