package dev.chandler.tofu.engine;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state that one run sees. During planning, writes stay in memory. During the apply, each write
 * is stored in the Ledger before OpenTofu is told that it was saved.
 */
final class RunState {
  private final Consumer<TofuState> store;
  private TofuState state;
  private boolean durable;
  private @Nullable RuntimeException refusal;

  RunState(TofuState state, Consumer<TofuState> store) {
    this.state = state;
    this.store = store;
  }

  synchronized TofuState current() {
    return state;
  }

  synchronized void write(TofuState next) {
    if (durable) {
      try {
        store.accept(next);
      } catch (RuntimeException e) {
        refusal = e;
        throw e;
      }
    }
    state = next;
  }

  /**
   * Stores what planning changed, such as a removed taint, and makes every later write go to the
   * Ledger.
   */
  synchronized void makeDurable() {
    durable = true;
    if (state.exists()) {
      write(state);
    }
  }

  /** Why the Ledger refused a write, if it did. */
  synchronized Optional<RuntimeException> refusal() {
    return Optional.ofNullable(refusal);
  }
}
