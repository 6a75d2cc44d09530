package dev.chandler.tofu;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Plans only what a stack no longer grants: it rewrites policies, and deletes the resources that
 * have left the stack. Every other difference from the cloud is left as it is.
 */
record AccessPlanner(Stack stack, Planner planner, CloudRules rules, StepContext context) {
  Plan plan() {
    Change whole;
    try (var plan = plan(stack)) {
      whole = plan.change();
    }
    if (whole.actions().stream().noneMatch(this::withdraws)) {
      return Plan.nothing(Outputs.NONE);
    }
    var steady = plan(stack.map(it -> it.ignoring(otherArguments(it, whole))));
    var others = others(steady, _ -> true);
    if (others.isEmpty()) {
      return steady;
    }
    try (steady) {
      var alone = steady.without(others).orElseThrow();
      if (withdrawals(alone).containsAll(withdrawals(steady))) {
        return alone;
      }
      alone.close();
      // OpenTofu also leaves out what depends on an excluded resource, and a module's arguments
      // cannot be ignored. The withdrawal matters more than such a resource's other updates.
      return steady.without(others(steady, it -> it.verb() != Action.Verb.UPDATE)).orElseThrow();
    }
  }

  private Plan plan(Stack wanted) {
    return planner.plan(wanted, Planner.Goal.PRESENT, context, rules);
  }

  private Set<String> withdrawals(Plan plan) {
    return plan.change().actions().stream()
        .filter(this::withdraws)
        .map(Action::resource)
        .collect(toSet());
  }

  /** An import writes nothing by itself. An overwrite stays in the plan, so that it is refused. */
  private Set<String> others(Plan plan, Predicate<Action> which) {
    return plan.change().actions().stream()
        .filter(it -> !withdraws(it) && it.verb() != Action.Verb.OVERWRITE)
        .filter(it -> it.verb() != Action.Verb.IMPORT || !it.differences().isEmpty())
        .filter(which)
        .map(Action::resource)
        .collect(toSet());
  }

  /** A change of a policy counts even if it needs an approval, so that it is seen to be refused. */
  private boolean withdraws(Action action) {
    var address = action.resource();
    return switch (action.verb()) {
      case DELETE -> !action.needsApproval() && planner.attributes(context, address).isObject();
      case CREATE -> stack.resource(address).filter(it -> rules.isPolicy(it.type())).isPresent();
      case UPDATE, IMPORT -> changesPolicy(action);
      case REPLACE -> action.needsApproval() && changesPolicy(action);
      default -> false;
    };
  }

  private boolean changesPolicy(Action action) {
    return arguments(action).anyMatch(it -> isChangedPolicy(action.resource(), it));
  }

  /** A policy that is still wanted as it was last applied has only drifted. */
  private boolean isChangedPolicy(String address, String argument) {
    var applied = planner.attributes(context, address).path(argument).asText("");
    return rules.policyArguments().contains(argument)
        && stack
            .resource(address)
            .map(it -> it.arguments().values().get(argument))
            .filter(
                it ->
                    it instanceof String wanted
                        && !applied.isEmpty()
                        && Json.read(wanted).equals(Json.read(applied)))
            .isEmpty();
  }

  private List<String> otherArguments(Resource resource, Change change) {
    return change.actions().stream()
        .filter(it -> it.resource().equals(resource.address()))
        .filter(it -> it.verb() != Action.Verb.CREATE && it.verb() != Action.Verb.RECREATE)
        .flatMap(AccessPlanner::arguments)
        .filter(it -> !isChangedPolicy(resource.address(), it))
        .toList();
  }

  private static Stream<String> arguments(Action action) {
    return action.differences().stream()
        .map(it -> Splitter.on(CharMatcher.anyOf(".[")).splitToList(it.field()).getFirst());
  }
}
