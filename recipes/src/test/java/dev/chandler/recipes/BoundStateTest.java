package dev.chandler.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.ResourceSpec;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.CloudAccount;
import dev.chandler.core.Action;
import dev.chandler.core.Address;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.NameRegistry;
import dev.chandler.core.ObjectSnapshot;
import dev.chandler.core.Observations;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Plan;
import dev.chandler.core.Reason;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.Reference;
import dev.chandler.core.StepContext;
import dev.chandler.recipes.state.ModuleState;
import dev.chandler.recipes.state.StateEntry;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackPlan;
import java.lang.reflect.Proxy;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A Resource with {@code spec.drift: Report} that binds what its supplied state names. */
class BoundStateTest {
  private static final Address ADDRESS = new Address("i", "123456789012", "shop", "Resource", "a");
  private static final String TYPE = "aws_cloudwatch_log_group";

  private Planned planned = new Planned(Change.NONE, List.of());

  private record Planned(Change change, List<ResourceChange> resources)
      implements StackPlan, Planner {
    @Override
    public Plan plan(Stack stack, Goal goal, StepContext context, CloudRules rules) {
      return this;
    }

    @Override
    public JsonNode attributes(StepContext context, String address) {
      return MissingNode.getInstance();
    }

    @Override
    public Outputs apply() {
      throw new AssertionError("Nothing is applied");
    }
  }

  private static StateEntry entry(String label, String attributes) {
    var instance = TermsTest.read("attributes: {" + attributes + "}", ObjectNode.class);
    return new StateEntry("module.this", TYPE, label, "hashicorp/aws", instance);
  }

  private Blueprint blueprint(StateEntry... entries) {
    var spec =
        TermsTest.read(
            "name: old, adopt: true, drift: Report, recipe: log-group, stateSecret: {name: s, key: k}",
            ResourceSpec.class);
    var packed = new ModuleState(List.of(entries)).pack().getBytes(UTF_8);
    var secret = new ObjectSnapshot(true, Map.of("k", Base64.getEncoder().encodeToString(packed)));
    var references =
        Map.of(
            CloudAccount.of(spec),
            TermsTest.read(
                "accountId: '123456789012', principal: 'arn:aws:iam::123456789012:role/a', region: eu-west-1,"
                    + " tags: {}, adoptableNames: ['old*']",
                Outputs.class),
            new Reference("Recipe", spec.recipe()),
            BuiltInRecipes.outputs(spec.recipe()).orElseThrow(),
            new Reference("Secret", "s"),
            Outputs.of(secret));
    var gateways =
        (AwsGateways)
            Proxy.newProxyInstance(
                AwsGateways.class.getClassLoader(),
                new Class<?>[] {AwsGateways.class},
                (_, _, _) -> planned);
    return new ResourceKind(gateways)
        .blueprint(
            spec,
            new BlueprintContext(
                ADDRESS, 1, references, Map.of(), Outputs.NONE, Password.UNCHOSEN));
  }

  /** Why a plan with these actions is refused, first before the binding and then during it. */
  private List<Reason> refusals(String attributes, Action... actions) {
    var main = entry("this", attributes);
    var read = new ResourceChange(main.address(), TYPE, main.attributes(), main.attributes());
    planned = new Planned(new Change("id", List.of(actions)), List.of(read));
    var step =
        blueprint(entry("this", "id: old"), entry("extra", "id: old-extra"))
            .stages()
            .getFirst()
            .step()
            .apply(Outputs.NONE);
    var ledger =
        new Ledger(ADDRESS, null, new LedgerKey(LedgerKey.generate()), Optional.empty()).draft();
    var options = new ReconcileOptions(true, "", Adoption.ALLOWED);
    var context = new StepContext("module", ledger, NameRegistry.NONE, null, options);
    return Stream.of(null, "old")
        .map(
            bound -> {
              ledger.record(LedgerFact.BOUND, bound);
              return catchThrowableOfType(Failure.class, () -> step.plan(context)).reason();
            })
        .toList();
  }

  private static Action action(Action.Verb verb, String label) {
    return new Action(verb, entry(label, "").address(), false, List.of());
  }

  @Test
  void anotherObjectsTagEndsTheBinding() {
    assertThat(refusals("id: old, tags: {chandler.dev/owner: another}"))
        .containsExactly(Reason.NameTaken, Reason.Vanished);
  }

  @Test
  void theLossOfItsMainResourceEndsTheBinding() {
    assertThat(
            refusals(
                "id: old", action(Action.Verb.CREATE, "new"), action(Action.Verb.RECREATE, "this")))
        .containsExactly(Reason.CannotAdopt, Reason.Vanished);
  }

  @Test
  void anEditThatCannotBeAdoptedEndsNothing() {
    assertThat(refusals("id: old", action(Action.Verb.CREATE, "new")))
        .containsOnly(Reason.CannotAdopt);
  }

  @Test
  void theApprovalIsForTheResourcesOfOneState() {
    var first = blueprint(entry("this", "id: old-a"));

    assertThat(Observations.binding(first))
        .isEqualTo(Observations.binding(blueprint(entry("this", "id: old-a, tags: {a: b}"))))
        .isNotEqualTo(Observations.binding(blueprint(entry("this", "id: old-b"))))
        .isNotEqualTo(Observations.binding(blueprint(entry("this", "id: old-a, region: other"))));
    assertThat(Observations.binding(first).resource()).contains("old-a");
    assertThat(first.known().values()).containsEntry("boundNames", List.of("old-a"));
  }
}
