package dev.chandler.reconciler;

import com.google.common.base.Ascii;
import dev.chandler.api.Status;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * The log lines of an object's last run. A run starts with the first line logged for a settled
 * object, and lasts until the object has settled again. The lines are stored in the status, so they
 * need no extra write and survive a change of leader.
 */
final class RunLog {
  private static final int MAX_LINES = 40;
  private static final int MAX_LINE_LENGTH = 500;

  private final InstantSource clock;
  private final Deque<String> lines;
  private boolean isOver;

  RunLog(Status status, long generation, InstantSource clock) {
    this.clock = clock;
    this.lines = new ArrayDeque<>(status.lastRun());
    this.isOver =
        status.is(Status.READY) || !Objects.equals(status.observedGeneration(), generation);
  }

  void add(String text) {
    if (isOver) {
      lines.clear();
      isOver = false;
    }
    lines.add(
        clock.instant().truncatedTo(ChronoUnit.SECONDS)
            + " "
            + Ascii.truncate(text, MAX_LINE_LENGTH, "..."));
    while (lines.size() > MAX_LINES) {
      lines.removeFirst();
    }
  }

  List<String> lines() {
    return List.copyOf(lines);
  }
}
