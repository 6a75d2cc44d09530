package dev.chandler.sdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The last step of a rule, at which only {@code finalize} may follow. */
public sealed class AfterWatch<T extends HasMetadata> permits AfterValidate {
  final Criteria<T> criteria;
  final Consumer<Rule<?>> finished;

  AfterWatch(Criteria<T> criteria, Consumer<Rule<?>> finished) {
    this.criteria = criteria;
    this.finished = finished;
  }

  /**
   * Adds an action that cleans up before an object is deleted. Objects that match the filters get a
   * finalizer, whichever event the rule names, and the action is called once their deletion has
   * been requested.
   *
   * <p>The finalizer stays until the action returns true. If the action returns false or throws, it
   * is retried with backoff. A capability may have only one finalizing rule for each kind.
   */
  public final void finalize(Predicate<Change<T>> action) {
    if (criteria.filters().contains(new Filter.Terminating())) {
      throw new IllegalArgumentException(
          "An object gets its finalizer before its deletion, so leave out withDeletionTimestamp()");
    }
    finished.accept(
        new Rule<>(
            criteria.on(List.of(Operation.CREATE)),
            new Action.Finalize(
                (phase, object) -> action.test(new Change<>(criteria.model(), phase, object)))));
  }

  final void finish(Action action) {
    finished.accept(new Rule<>(criteria, action));
  }
}
