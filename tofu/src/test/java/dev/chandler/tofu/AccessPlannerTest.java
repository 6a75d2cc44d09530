package dev.chandler.tofu;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.StepContext;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A withdrawal in a module, where no argument can be left out of a plan. */
class AccessPlannerTest {
  private record Always(Action action) implements Planner {
    @Override
    public Plan plan(Stack stack, Goal goal, StepContext context, CloudRules rules) {
      return Plan.of(List.of(action), () -> Outputs.NONE);
    }

    @Override
    public JsonNode attributes(StepContext context, String address) {
      return Json.read("{\"policy\": \"{}\"}");
    }
  }

  private static Change withdrawalOfALoss(Action.Verb verb, String argument) {
    var difference = new Action.Difference(argument, "a", "b", false);
    var action = new Action(verb, "module.this.a.b", true, List.of(difference));
    var rules =
        (CloudRules)
            Proxy.newProxyInstance(
                CloudRules.class.getClassLoader(),
                new Class<?>[] {CloudRules.class},
                (proxy, method, arguments) ->
                    method.getName().equals("policyArguments")
                        ? Set.of("policy")
                        : InvocationHandler.invokeDefault(proxy, method, arguments));
    var stack = new Stack(new Provider("hashicorp/aws", "1.0.0", Block.EMPTY), List.of(), Map.of());
    try (var plan = new AccessPlanner(stack, new Always(action), rules, null).plan()) {
      return plan.change();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"UPDATE", "IMPORT", "REPLACE"})
  void aChangeOfAPolicyThatNeedsAnApprovalStaysInThePlan(Action.Verb verb) {
    assertThat(withdrawalOfALoss(verb, "policy").needsApproval()).isTrue();
  }

  @Test
  void anyOtherLossIsNoWithdrawal() {
    assertThat(withdrawalOfALoss(Action.Verb.UPDATE, "retention").actions()).isEmpty();
    assertThat(withdrawalOfALoss(Action.Verb.DELETE, "policy").actions()).isEmpty();
  }
}
