package dev.chandler.recipes.state;

import static dev.chandler.recipes.state.StateRights.refused;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.ResourceSpec;
import dev.chandler.api.SecretKeyRef;
import dev.chandler.aws.AdoptableNames;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Placement;
import dev.chandler.core.Adoption;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.BoundNames;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.ObjectSnapshot;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Data;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.StackPlan;
import dev.chandler.tofu.StackStep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the state in a team's Secret that of a Resource which has none.
 *
 * <p>The first plan runs on a draft of the Ledger, and the Ledger gets the state only once that
 * plan has been applied. The plan only updates, so after a crash it starts again from the Secret,
 * with every check. So a Ledger never has state that the providers have not confirmed.
 *
 * @param ownTags the tags of the Resource's spec alone
 * @param untagged the module's arguments for its tags, with only those
 */
public record StateAdoption(
    SecretKeyRef key,
    ObjectSnapshot secret,
    Placement place,
    AdoptableNames adoptable,
    Set<String> ownTags,
    Block untagged) {

  private static final String ADOPTED_AS = "adoptedAs";

  /** The Secret that a spec's state is in. */
  public static Optional<Reference> reference(ResourceSpec spec) {
    return Optional.ofNullable(spec.stateSecret()).map(it -> new Reference("Secret", it.name()));
  }

  /**
   * Empty unless the spec names a state.
   *
   * @param given the facts that the module is given, by variable
   */
  public static Optional<StateAdoption> of(
      ResourceSpec spec,
      Map<String, RecipeSpec.Fact> given,
      Placement place,
      BlueprintContext context) {
    var tagVariables = Maps.filterValues(given, RecipeSpec.Fact.Tags::equals).keySet();
    return reference(spec)
        .map(
            it ->
                new StateAdoption(
                    requireNonNull(spec.stateSecret()),
                    context.outputsOf(it).as(ObjectSnapshot.class),
                    place,
                    context.outputsOf(CloudAccount.of(spec)).as(AdoptableNames.class),
                    spec.tags().keySet(),
                    new Block(Maps.toMap(tagVariables, _ -> new Data(spec.tags())))));
  }

  /** Changes with the state, so that an approval does not carry over to another. */
  public String fingerprint() {
    return Json.digest(secret.data().getOrDefault(key.key(), ""));
  }

  /** The {@link BoundNames} of the state. None if it cannot be read, which the plan reports. */
  public Outputs boundNames() {
    try {
      return Outputs.of(new BoundState(ModuleState.unpack(packed())).names());
    } catch (Failure _) {
      return Outputs.NONE;
    }
  }

  /**
   * Checks that state which the Resource already has is for its name. A Recipe with no imports
   * could otherwise be given any name, by declaring a retained Resource again.
   */
  public void checkIsFor(StackStep step, StepContext context) {
    var name = context.stored(ADOPTED_AS).orElse(place.save().get("name"));
    if (step.stack().resources().isEmpty() && !place.name().equals(name)) {
      throw refused(
          "This object's state is that of " + name + ", which was retained",
          "Give the object another name.");
    }
  }

  /**
   * Plans the adoption.
   *
   * @throws Failure if the Resource may not have the state, or the plan would do more than update
   */
  public Plan plan(StackStep step, StepContext context) {
    try {
      return checkedPlan(step, context);
    } catch (Failure failure) {
      throw BoundState.endingBinding(Reason.NameTaken, failure, context);
    }
  }

  private Plan checkedPlan(StackStep step, StepContext context) {
    if (context.adoption() != Adoption.ALLOWED) {
      throw refused(
          "The Account does not let this namespace adopt " + place.name(),
          "List it in the Account's spec.adoptable.");
    }
    var state = ModuleState.unpack(packed());
    var rights = new StateRights(place.owner(), adoptable, this::read);
    var stack = step.fitted(context, Planner.Goal.PRESENT);
    rights.checkWritten(state, stack);

    // With no lookups, the engine neither imports nor drops anything by itself.
    var whole = stack.withoutLookups();
    Change withoutTags;
    try (var trial =
        step.planner()
            .plan(
                whole.plusArguments(untagged),
                Planner.Goal.PRESENT,
                draftWith(state.withoutDefaultTags(ownTags), context),
                step.rules())) {
      withoutTags = trial.change();
    }
    var draft = draftWith(state.withoutDefaultTags(place.tags().keySet()), context);
    var plan = (StackPlan) step.planner().plan(whole, Planner.Goal.PRESENT, draft, step.rules());
    try {
      try {
        rights.checkRead(plan.resources());
        new BoundState(state).checkIsThere(plan.change(), step);
      } catch (Failure failure) {
        throw BoundState.endingBinding(Reason.CannotAdopt, failure, context);
      }
      var change = new FirstChange(plan.change(), withoutTags).of(plan.resources());
      checkNames(step, plan.resources());
      return new First(plan, change, draft, context, place.name());
    } catch (RuntimeException e) {
      plan.close();
      throw e;
    }
  }

  private Optional<JsonNode> read(String region, String type, String id) {
    var provider = place.account().providerForModules(region.isEmpty() ? place.region() : region);
    return place.gateways().resources().find(provider, type, id, AwsErrors::triage);
  }

  private byte[] packed() {
    if (!secret.exists()) {
      throw Failure.waitingForDependency(
          "Waiting for Secret "
              + key.name()
              + ", which spec.stateSecret names, and which does not exist");
    }
    return secret
        .bytes(key.key())
        .orElseThrow(
            () ->
                Failure.invalid(
                    "spec.stateSecret",
                    "Secret " + key.name() + " has no key " + key.key(),
                    "Fix the Secret, or name another key."));
  }

  private static StepContext draftWith(ModuleState state, StepContext context) {
    var ledger = context.ledger().draft();
    // The resources are older than the Ledger, so a change that keeps less data counts as a loss.
    ledger.record(LedgerFact.STATE_WAS_LOST, "");
    var draft =
        new StepContext(
            context.stage(), ledger, context.names(), context.backoff(), context.options());
    draft.store(StackStep.STATE, state.json());
    return draft;
  }

  /** A later plan would replace what the Recipe's imports do not find under the Resource's name. */
  private static void checkNames(StackStep step, List<ResourceChange> resources) {
    for (var named : step.stack().resources()) {
      var lookup = named.lookup();
      if (lookup != null
          && resources.stream()
              .filter(it -> it.address().equals(named.address()))
              .noneMatch(it -> lookup.idIn(it.before()).equals(lookup.id()))) {
        throw refused(
            "The Recipe's imports say that "
                + named.address()
                + " is "
                + lookup.id()
                + ", and the state does not",
            "Check spec.name and spec.region, and the Recipe's spec.imports.");
      }
    }
  }

  private record First(Plan plan, Change change, StepContext draft, StepContext real, String name)
      implements Plan {
    @Override
    public Outputs asFound() {
      return plan.asFound();
    }

    @Override
    public Outputs apply() {
      var before = draft.ledger().entry().stored();
      var outputs = plan.apply();
      real.store(ADOPTED_AS, name);
      var prefix = draft.stage() + "/";
      for (var it : draft.ledger().entry().stored().entrySet()) {
        var isNew =
            it.getKey().startsWith(prefix) && !it.getValue().equals(before.get(it.getKey()));
        if (isNew && !it.getKey().equals(prefix + StackStep.STATE)) {
          real.store(it.getKey().substring(prefix.length()), it.getValue());
        }
      }
      real.store(StackStep.STATE, draft.stored(StackStep.STATE).orElseThrow());
      return outputs;
    }

    @Override
    public void close() {
      plan.close();
    }
  }
}
