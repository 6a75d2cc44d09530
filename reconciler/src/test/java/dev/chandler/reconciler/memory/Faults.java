package dev.chandler.reconciler.memory;

import java.util.function.Supplier;

/**
 * Counts the operator's writes to the cluster, the Ledgers and the cloud, and makes a chosen one go
 * wrong.
 */
public final class Faults {
  /** How a write goes wrong. */
  public enum Effect {
    /** The operator dies just before the write. */
    KILL,
    /** The write fails, and has no effect. */
    FAILURE,
    /** The write takes effect, but the operator is told that it failed. */
    LOST_REPLY
  }

  /**
   * Unwinds a dead operator. Every call that it makes afterwards throws this too, so cleanup code
   * has no effect.
   */
  static final class Killed extends Error {
    private Killed() {
      super(null, null, false, false);
    }
  }

  private int writes;
  private int faultyWrite = -1;
  private Effect effect;
  private boolean dead;
  private Runnable afterWrite = () -> {};

  /** Lets so many more writes succeed, and makes the next go wrong. */
  public void after(int goodWrites, Effect what) {
    faultyWrite = writes + goodWrites;
    effect = what;
  }

  /** Whether a fault has been asked for, and has not happened yet. */
  public boolean isPending() {
    return faultyWrite >= writes;
  }

  public void clear() {
    faultyWrite = -1;
  }

  /** Does some work with no fault. One that is pending stays so. */
  public void suspend(Runnable work) {
    var wasPending = isPending();
    clear();
    work.run();
    faultyWrite = wasPending ? writes : -1;
  }

  public int writes() {
    return writes;
  }

  /** Calls the listener after each write that takes effect. */
  public void onWrite(Runnable listener) {
    afterWrite = listener;
  }

  void read() {
    if (dead) {
      throw new Killed();
    }
  }

  /**
   * Makes a write, unless it is the one to go wrong. The supplier gives the error that the caller
   * would see.
   */
  void write(Supplier<RuntimeException> error, Runnable write) {
    read();
    var fault = writes++ == faultyWrite ? effect : null;
    dead = fault == Effect.KILL;
    read();
    if (fault != Effect.FAILURE) {
      write.run();
      afterWrite.run();
    }
    if (fault != null) {
      throw error.get();
    }
  }

  void revive() {
    dead = false;
  }
}
