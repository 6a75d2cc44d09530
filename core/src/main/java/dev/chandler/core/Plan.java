package dev.chandler.core;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A change, and the means to apply exactly that change. Closing a plan frees the resources that it
 * holds.
 */
public interface Plan extends AutoCloseable {
  Change change();

  /** Makes the change, if there is one, and returns the step's outputs. */
  Outputs apply();

  /**
   * The step's outputs for the resources as they are now, without the change. Changes nothing.
   *
   * @throws Failure if only applying the plan would tell them
   */
  default Outputs asFound() {
    return Outputs.NONE;
  }

  /**
   * Checks for anything that the cloud would refuse, as {@link #apply} does first. Changes nothing.
   *
   * @throws Failure if the cloud would refuse the change
   */
  default void check() {}

  /**
   * A plan that leaves these resources out, if that is possible. The caller must close both plans.
   */
  default Optional<Plan> without(Set<String> resources) {
    return Optional.empty();
  }

  @Override
  default void close() {}

  static Plan nothing(Outputs outputs) {
    return of(List.of(), () -> outputs).finding(outputs);
  }

  /** The plan of a step that changes nothing, and is known to fail. */
  static Plan refused(Failure failure) {
    return nothing(Outputs.NONE)
        .checkedBy(
            () -> {
              throw failure;
            });
  }

  /** The plan of a step that makes its own API calls. */
  static Plan of(List<Action> actions, Supplier<Outputs> apply) {
    return of(Json.digest(actions), actions, apply);
  }

  /** A plan with an explicit id, for actions whose details differ each time they are planned. */
  static Plan of(String id, List<Action> actions, Supplier<Outputs> apply) {
    return new Plan() {
      @Override
      public Change change() {
        return actions.isEmpty() ? Change.NONE : new Change(id, actions);
      }

      @Override
      public Outputs apply() {
        return apply.get();
      }
    };
  }

  /** This plan of a step's own API calls, with the outputs that it has {@link #asFound}. */
  default Plan finding(Outputs found) {
    return new ForwardingPlan(this) {
      @Override
      public Outputs asFound() {
        return found;
      }
    };
  }

  /** This plan, with a {@linkplain #check check} that throws if it would be refused. */
  default Plan checkedBy(Runnable check) {
    return new ForwardingPlan(this) {
      @Override
      public void check() {
        check.run();
      }

      @Override
      public Outputs apply() {
        check.run();
        return super.apply();
      }
    };
  }

  /** This plan, with a function that decides what a failure of its apply means. */
  default Plan failingAs(UnaryOperator<Failure> meaning) {
    return new ForwardingPlan(this) {
      @Override
      public Outputs apply() {
        try {
          return super.apply();
        } catch (Failure failure) {
          throw meaning.apply(failure);
        }
      }
    };
  }

  /** This plan, with a callback that runs just before it is applied. */
  default Plan precededBy(Consumer<Change> first) {
    var plan = this;
    return new ForwardingPlan(plan) {
      @Override
      public Outputs apply() {
        first.accept(plan.change());
        return super.apply();
      }

      @Override
      public Optional<Plan> without(Set<String> resources) {
        return plan.without(resources).map(it -> it.precededBy(first));
      }
    };
  }
}
