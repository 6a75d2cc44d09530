package dev.chandler.aws;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Resource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The step that creates a cache, database or cluster. An adopted server stays in its own network.
 */
public interface ServerStep extends AwsStackStep {

  /**
   * Refuses to recreate or replace an adopted server, since the stack has no network for a new one.
   */
  @Override
  default Plan plan(StepContext context) {
    var plan = AwsStackStep.super.plan(context);
    var verb = place().adopted() ? verbOnMain(plan.change()).orElse(null) : null;
    if (verb == Action.Verb.RECREATE) {
      plan.close();
      throw Failure.permanent(
          Reason.Vanished,
          place().name() + ", which was adopted, has gone from the cloud",
          "Restore it under the same name; or, for an empty one, remove spec.adopt and run chandler reconcile.");
    }
    if (verb == Action.Verb.REPLACE) {
      plan.close();
      throw Failure.permanent(
          Reason.CannotAdopt,
          "What was adopted is never replaced, and the plan would " + plan.change().summary(),
          "Nothing has been changed. Undo the edit, and declare a second object instead.");
    }
    return plan;
  }

  /**
   * Refuses a parameter group that belongs to a Chandler object. Such a group is changed and
   * deleted with its object, and a second server using it would block that.
   */
  static void checkIsNoObjects(
      @Nullable String parameterGroup, Function<String, NamedLookup> lookup) {
    if (parameterGroup != null
        && !parameterGroup.startsWith("default.")
        && lookup.apply(parameterGroup).find() instanceof Lookup.Owned) {
      throw Failure.invalid(
          "spec.parameterGroup",
          parameterGroup + " belongs to one of Chandler's objects",
          "Set spec.parameters instead.");
    }
  }

  /** What a change does to the main resource. */
  default Optional<Action.Verb> verbOnMain(Change change) {
    var main = stack().main().address();
    return change.actions().stream()
        .filter(it -> it.resource().equals(main))
        .map(Action::verb)
        .findFirst();
  }

  /**
   * The output that reports the changes which AWS has deferred, by the provider's name for each
   * argument.
   */
  static Outputs pending(Map<String, String> values) {
    return values.isEmpty()
        ? Outputs.NONE
        : new Outputs(
            Map.of(
                Outputs.PENDING,
                Joiner.on(", ").withKeyValueSeparator(" ").join(new TreeMap<>(values))
                    + ": pending until the maintenance window"));
  }

  /**
   * The arguments whose change is already pending in AWS. They keep their old values until the
   * maintenance window.
   *
   * @param withVersion the arguments that change along with the engine's version
   */
  static Set<String> deferred(Resource main, Map<String, String> pending, String... withVersion) {
    var wanted = main.arguments().values();
    var names =
        new HashSet<>(
            Maps.filterEntries(
                    pending, it -> matches(it.getValue(), String.valueOf(wanted.get(it.getKey()))))
                .keySet());
    if (names.contains("engine_version")) {
      names.addAll(List.of(withVersion));
    }
    return names;
  }

  /**
   * Whether an actual value matches the spec's. For example, version 6.2 matches 6.2, 6 and 6.x.
   */
  private static boolean matches(String actual, String wanted) {
    return (actual + ".").startsWith(wanted.replaceFirst("\\.x$", "") + ".");
  }
}
