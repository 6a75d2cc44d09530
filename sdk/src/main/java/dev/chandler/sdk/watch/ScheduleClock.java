package dev.chandler.sdk.watch;

import dev.chandler.sdk.Schedule;
import dev.chandler.sdk.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Says when schedules are due. Each has a record, {@code <runs so far> <time of the last slot>}, or
 * with no run yet the time at which it was first seen. A run is claimed there before it starts, so
 * not even two leaders would both make it.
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

  /** Whether a run is due, and now this caller's to make. */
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

  /** To the latest slot that has passed, so that lateness never shifts the later ones. */
  private static Entry advanced(Entry entry, Schedule schedule, Instant now) {
    var due = entry.due(schedule);
    long missed = Duration.between(due, now).dividedBy(schedule.interval());
    return new Entry(entry.runs() + 1, due.plus(schedule.interval().multipliedBy(missed)));
  }
}
