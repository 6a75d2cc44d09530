package dev.chandler.sdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The step of a rule after {@code mutate}. The rule may go on to validate, watch, reconcile or
 * finalize.
 */
public sealed class AfterMutate<T extends HasMetadata> extends AfterValidate<T> permits Selection {
  AfterMutate(Criteria<T> criteria, Consumer<Rule<?>> finished) {
    super(criteria, finished);
  }

  /**
   * Adds an action that approves or denies the object, after the mutations of every webhook have
   * been applied. All matching validations run, and their denials are joined into one message. A
   * validation that throws or times out denies the request.
   */
  public final AfterValidate<T> validate(Function<Validation<T>, Verdict> action) {
    finish(
        new Action.Validate(request -> action.apply(new Validation<>(criteria.model(), request))));
    return new AfterValidate<>(criteria, finished);
  }
}
