package dev.chandler.core;

import com.google.common.base.Preconditions;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/**
 * Limits how much work runs at once. Tenants take turns, so a tenant with a long queue delays only
 * itself.
 */
public final class FairSemaphore {
  private final SequencedMap<String, Queue<CountDownLatch>> waiting = new LinkedHashMap<>();
  private final Multiset<String> busy = HashMultiset.create();
  private final int size;
  private final int share;

  public FairSemaphore(int size) {
    this(size, size);
  }

  /**
   * Also limits each tenant, for work so slow that others would wait too long for their turn.
   *
   * @param share the most permits that one tenant may hold at once, even while other permits are
   *     free
   */
  public FairSemaphore(int size, int share) {
    Preconditions.checkArgument(size > 0 && share > 0, "There must be at least one worker");
    this.size = size;
    this.share = share;
  }

  /** Runs the work on the calling thread, when it is the tenant's turn. */
  public <T> T run(String tenant, Supplier<T> work) {
    Uninterruptibles.awaitUninterruptibly(join(tenant));
    try {
      return work.get();
    } finally {
      leave(tenant);
    }
  }

  synchronized int queued() {
    return waiting.values().stream().mapToInt(Queue::size).sum();
  }

  private synchronized CountDownLatch join(String tenant) {
    var turn = new CountDownLatch(1);
    waiting.computeIfAbsent(tenant, _ -> new ArrayDeque<>()).add(turn);
    admitNext();
    return turn;
  }

  private synchronized void leave(String tenant) {
    busy.remove(tenant);
    admitNext();
  }

  private void admitNext() {
    if (busy.size() == size) {
      return;
    }
    waiting.entrySet().stream()
        .filter(it -> busy.count(it.getKey()) < share)
        .findFirst()
        .ifPresent(next -> admit(next.getKey(), next.getValue()));
  }

  private void admit(String tenant, Queue<CountDownLatch> turns) {
    busy.add(tenant);
    turns.remove().countDown();
    waiting.remove(tenant);
    if (!turns.isEmpty()) {
      waiting.putLast(tenant, turns);
    }
  }
}
