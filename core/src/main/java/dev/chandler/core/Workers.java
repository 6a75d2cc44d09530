package dev.chandler.core;

import com.google.common.base.Preconditions;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** Bounds how much work runs at once. Tenants take turns, so a long queue delays only its own. */
public final class Workers {
  private final SequencedMap<String, Queue<CountDownLatch>> waiting = new LinkedHashMap<>();
  private int free;

  public Workers(int size) {
    Preconditions.checkArgument(size > 0, "There must be at least one worker");
    free = size;
  }

  /** Runs the work on the calling thread, when it is the tenant's turn. */
  public <T> T run(String tenant, Supplier<T> work) {
    Uninterruptibles.awaitUninterruptibly(join(tenant));
    try {
      return work.get();
    } finally {
      handOn();
    }
  }

  synchronized int queued() {
    return waiting.values().stream().mapToInt(Queue::size).sum();
  }

  private synchronized CountDownLatch join(String tenant) {
    if (free > 0) {
      free--;
      return new CountDownLatch(0);
    }
    var turn = new CountDownLatch(1);
    waiting.computeIfAbsent(tenant, _ -> new ArrayDeque<>()).add(turn);
    return turn;
  }

  private synchronized void handOn() {
    var next = waiting.pollFirstEntry();
    if (next == null) {
      free++;
      return;
    }
    next.getValue().remove().countDown();
    if (!next.getValue().isEmpty()) {
      waiting.putLast(next.getKey(), next.getValue());
    }
  }
}
