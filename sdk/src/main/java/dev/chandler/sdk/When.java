package dev.chandler.sdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Consumer;

/** The first step of a rule, which selects the events that the rule matches. */
public final class When<T extends HasMetadata> {
  private final Criteria<T> criteria;
  private final Consumer<Rule<?>> finished;

  When(Class<T> model, ResourceType type, Consumer<Rule<?>> finished) {
    this.criteria = new Criteria<>(model, type, List.of(), List.of(), "");
    this.finished = finished;
  }

  /**
   * Matches the creation of an object. For a watch, this includes the objects that already exist
   * when the watch begins.
   */
  public Selection<T> isCreated() {
    return on(Operation.CREATE);
  }

  /**
   * Matches an update. For a pod, this includes {@link #isDebugged}. Status updates reach watches,
   * but not mutations or validations.
   */
  public Selection<T> isUpdated() {
    return criteria.type().isPod() ? on(Operation.UPDATE, Operation.DEBUG) : on(Operation.UPDATE);
  }

  /** Matches both {@link #isCreated} and {@link #isUpdated}. */
  public Selection<T> isCreatedOrUpdated() {
    return criteria.type().isPod()
        ? on(Operation.CREATE, Operation.UPDATE, Operation.DEBUG)
        : on(Operation.CREATE, Operation.UPDATE);
  }

  /** Matches the deletion of an object. Filters and actions see the object's last state. */
  public Selection<T> isDeleted() {
    return on(Operation.DELETE);
  }

  /**
   * Matches the addition of an ephemeral container to a pod, as by {@code kubectl debug}. Only
   * mutations and validations are called for this event.
   */
  public Selection<T> isDebugged() {
    if (!criteria.type().isPod()) {
      throw new IllegalArgumentException("Only a Pod is debugged, not a " + criteria.type().kind());
    }
    return on(Operation.DEBUG);
  }

  private Selection<T> on(Operation... operations) {
    return new Selection<>(criteria.on(List.of(operations)), finished);
  }
}
