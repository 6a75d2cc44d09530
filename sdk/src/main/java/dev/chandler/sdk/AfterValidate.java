package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The step of a rule after {@code validate}. The rule may go on to watch, reconcile or finalize.
 */
public sealed class AfterValidate<T extends HasMetadata> extends AfterWatch<T> permits AfterMutate {
  AfterValidate(Criteria<T> criteria, Consumer<Rule<?>> finished) {
    super(criteria, finished);
  }

  /**
   * Adds an action that is called for each change after the API server has stored it. The action
   * runs on one replica, and sees each object's changes in order. A call that throws is logged and
   * not retried.
   */
  public final AfterWatch<T> watch(Consumer<Change<T>> action) {
    finish(new Action.Watch(callback(action)));
    return new AfterWatch<>(criteria, finished);
  }

  /**
   * Adds an action that reconciles the object, on one replica. If several changes arrive while a
   * call is queued, the action is called only for the latest. A call that throws is retried with
   * backoff until it succeeds.
   *
   * <p>If the capability also finalizes the object, the object is not reconciled once its deletion
   * has been requested, unless the rule has {@link Selection#withDeletionTimestamp}.
   */
  public final AfterWatch<T> reconcile(Consumer<Change<T>> action) {
    return reconcile(Order.PER_OBJECT, action);
  }

  /**
   * Like {@link #reconcile(Consumer)}, but {@code order} can also keep the calls for different
   * objects from running at the same time.
   */
  public final AfterWatch<T> reconcile(Order order, Consumer<Change<T>> action) {
    finish(new Action.Reconcile(order, callback(action)));
    return new AfterWatch<>(criteria, finished);
  }

  private BiConsumer<Phase, JsonNode> callback(Consumer<Change<T>> action) {
    if (criteria.operations().equals(List.of(Operation.DEBUG))) {
      throw new IllegalArgumentException("A watch cannot tell debugging apart; use isUpdated()");
    }
    return (phase, object) -> action.accept(new Change<>(criteria.model(), phase, object));
  }
}
