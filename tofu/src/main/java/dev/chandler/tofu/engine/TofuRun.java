package dev.chandler.tofu.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackPlan;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.relay.Providers;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One plan of one stack, and its apply. */
final class TofuRun implements StackPlan {
  private static final String PLAN_FILE = "plan";

  private static final String FOUND_FILE = "found";
  private static final int HAS_CHANGES = 2;

  /** What all runs share. */
  record Shared(
      Tofu tofu,
      Backend backend,
      Providers providers,
      WorkerPools lanes,
      DriftBaselines baselines,
      RunFolder.Root runs,
      Deadlines deadlines) {}

  private final Shared shared;
  private final Stack stack;
  private final Planner.Goal goal;
  private final StepContext context;
  private final CloudRules rules;
  private final Set<String> excluded;
  private final RunState state;
  private final OwnershipResolver ownership;
  private final RunFolder workspace;
  private final Commands tofu;
  private final RunImports imports;
  private final UnreadArguments unread = new UnreadArguments();
  private @Nullable ShownPlan shown;
  private @Nullable ForeignAttachments additions;
  private List<String> leftovers = List.of();
  private Change change = Change.NONE;

  private TofuRun(
      Shared shared,
      Stack stack,
      Planner.Goal goal,
      StepContext context,
      CloudRules rules,
      Set<String> excluded)
      throws IOException {
    this.shared = shared;
    this.stack = stack;
    this.goal = goal;
    this.context = context;
    this.rules = rules;
    this.excluded = excluded;
    this.state =
        new RunState(
            context.stored(StackStep.STATE).map(TofuState::of).orElse(TofuState.EMPTY),
            next -> context.store(StackStep.STATE, unread.writtenTo(next).json()));
    this.ownership = new OwnershipResolver(stack, context);
    this.workspace = new RunFolder(shared.runs(), context);
    this.tofu = new Commands(shared, stack, workspace.folder(), state);
    this.imports =
        new RunImports(
            stack,
            context,
            rules,
            state,
            ownership,
            (address, id) -> check(tofu.run("import", "-no-color", "-lock=false", address, id)));
  }

  static TofuRun plan(
      Shared shared, Stack stack, Planner.Goal goal, StepContext context, CloudRules rules) {
    return plan(shared, stack, goal, context, rules, Set.of());
  }

  private static TofuRun plan(
      Shared shared,
      Stack stack,
      Planner.Goal goal,
      StepContext context,
      CloudRules rules,
      Set<String> excluded) {
    try {
      var run = new TofuRun(shared, stack, goal, context, rules, excluded);
      try {
        run.plan();
        return run;
      } catch (IOException | RuntimeException e) {
        run.close();
        throw e;
      }
    } catch (IOException e) {
      throw cannotRun(e);
    }
  }

  private void plan() throws IOException {
    state.write(workspace.latest(state.current()));
    writeConfiguration();
    tofu.attachProviders(stack, state.current(), rules);
    liftTaints();
    leftovers =
        imports.findLeftovers(
            () ->
                show(
                    tofu.run(
                        "plan",
                        "-json",
                        "-lock=false",
                        "-detailed-exitcode",
                        "-out=" + PLAN_FILE)));
    shown = planFromState();
    if (shown != null && ownership.hasChangedHands(state.current(), shown::now)) {
      // The resources in state now belong to someone else, so this run starts from an empty state.
      state.write(TofuState.EMPTY);
      ownership.disowned();
      shown = planFromState();
    }
    if (shown != null) {
      shown.checkRunsNoProvisioner();
      rules.checkOwners(shown.resources(), context);
      refit(shown);
    }
    var plan = shown;
    var inState = state.current().resourcesAsTheyAre();
    var added =
        new ForeignAttachments(
            context,
            rules,
            inState,
            plan == null ? inState : plan.resources(),
            address -> plan != null && plan.destroys(address),
            goal,
            excluded);
    additions = added;
    change = added.addedTo(plan == null ? Change.NONE : plan.change());
    if (plan == null
        && added.isSettled()
        && goal == Planner.Goal.PRESENT
        && excluded.isEmpty()
        && leftovers.isEmpty()) {
      tofu.readings()
          .ifPresent(it -> shared.baselines().record(stack, context, state.current(), it));
    }
    imports.checkAdoptionReplacesNothing(change);
  }

  private void refit(ShownPlan first) throws IOException {
    var fitted =
        goal == Planner.Goal.PRESENT
            ? unread.ignoredIn(rules.refit(stack, first::now), first, rules.tags().attributes())
            : stack;
    if (!Rendering.of(fitted).equals(Rendering.of(stack))) {
      Rendering.write(fitted, workspace.folder());
      shown = planFromState();
    }
  }

  /** Runs the plan. Returns null if there is nothing to do. */
  private @Nullable ShownPlan planFromState() throws IOException {
    switch (goal) {
      case PRESENT -> imports.withThePlan(workspace.folder());
      case REMOVED -> imports.aheadOfThePlan();
    }
    prepareRemovals();
    var arguments =
        Lists.newArrayList(
            "plan",
            "-json",
            "-lock=false",
            "-detailed-exitcode",
            "-destroy=" + (goal == Planner.Goal.REMOVED),
            "-out=" + PLAN_FILE);
    // Forces a replacement. Some resources could be renamed in place, which would hand over a
    // retained resource's data without an approval.
    stack.resources().stream()
        .filter(it -> ownership.isRenamed(it, state.current()))
        .forEach(it -> arguments.add("-replace=" + it.address()));
    excluded.stream()
        .filter(it -> it.matches("\\w+\\.\\S.*"))
        .forEach(it -> arguments.add("-exclude=" + it));
    return show(tofu.run(arguments.toArray(String[]::new)));
  }

  private @Nullable ShownPlan show(Tofu.Result planned) {
    if (planned.exitCode() != HAS_CHANGES) {
      check(planned);
      return null;
    }
    return new ShownPlan(
        Json.read(check(tofu.run("show", "-json", PLAN_FILE)).output()),
        stack,
        state.current(),
        ownership,
        context,
        rules);
  }

  private void writeConfiguration() throws IOException {
    Rendering.write(stack, workspace.folder());
    Backend.declareIn(workspace.folder());
    if (stack.module() != null) {
      check(tofu.listModules());
    }
  }

  /**
   * Untaints every resource. A failed read after a create taints the resource, and a taint alone
   * must never cause a replacement.
   */
  private void liftTaints() {
    state
        .current()
        .tainted()
        .forEach(address -> check(tofu.run("untaint", "-no-color", "-lock=false", address)));
  }

  /**
   * Writes the deletion settings into state. A provider deletes with the values in state, and an
   * imported state says to take no final snapshot.
   */
  private void prepareRemovals() {
    stack
        .resources()
        .forEach(
            it ->
                state.write(
                    state.current().with(it.address(), it.lifecycle().onRemoval().values())));
    if (goal == Planner.Goal.REMOVED) {
      var isThrowaway = context.ledger().entry().isThrowaway();
      for (var each : state.current().resourcesAsTheyAre()) {
        state.write(state.current().with(each.address(), rules.removalSettings(each, isThrowaway)));
      }
    }
  }

  @Override
  public Change change() {
    return change;
  }

  /**
   * A plan's own outputs assume that it is applied. So a module's come from a second plan, which
   * only refreshes. What is imported for that stays in this run's memory.
   */
  @Override
  public Outputs asFound() {
    if (shown == null || stack.module() == null) {
      return state.current().outputs();
    }
    return context.routine()
        ? shared.lanes().check(context.tenant(), this::refreshedOutputs)
        : shared.lanes().plan(context.tenant(), this::refreshedOutputs);
  }

  private Outputs refreshedOutputs() {
    imports.intoTheState(workspace.folder());
    check(tofu.run("plan", "-json", "-lock=false", "-refresh-only", "-out=" + FOUND_FILE));
    return new FoundOutputs(Json.read(check(tofu.run("show", "-json", FOUND_FILE)).output()))
        .read();
  }

  @Override
  public List<ResourceChange> resources() {
    return shown == null ? state.current().resourcesAsTheyAre() : shown.resources();
  }

  @Override
  public void check() {
    if (shown != null) {
      shown.checkRemovable(goal);
    }
  }

  @Override
  public Optional<Plan> without(Set<String> resources) {
    return Optional.of(
        shared
            .lanes()
            .plan(context.tenant(), () -> plan(shared, stack, goal, context, rules, resources)));
  }

  @Override
  public Outputs apply() {
    state.makeDurable();
    workspace.forgetEarlier();
    var plan = shown;
    if (goal == Planner.Goal.PRESENT) {
      rules.claimSettings(
          plan == null ? state.current().resourcesAsTheyAre() : plan.resources(), context);
      requireNonNull(additions).apply();
    }
    if (plan == null) {
      ModuleApply.clear(context);
      return outputs();
    }
    shared.baselines().forget(context);
    return isSlow()
        ? shared.lanes().applySlowly(context.tenant(), () -> applyInTurn(plan))
        : shared.lanes().apply(context.tenant(), () -> applyInTurn(plan));
  }

  /**
   * Whether the apply may take many minutes. An OpenTofu module counts as slow, since its duration
   * is unknown.
   */
  private boolean isSlow() {
    return stack.module() != null
        || change.actions().stream()
            .flatMap(it -> stack.resource(it.resource()).stream())
            .anyMatch(it -> it.lifecycle().slow());
  }

  /**
   * Applies the plan once a worker is free. The wait may have been long, so the resources to be
   * removed are checked only now.
   */
  private Outputs applyInTurn(ShownPlan plan) {
    check();
    plan.prepareRemovals();
    var mayAttach = stack.module() != null && goal == Planner.Goal.PRESENT;
    if (mayAttach) {
      requireNonNull(additions)
          .expectWritesTo(plan.change().actions().stream().map(Action::resource).toList());
    }
    Function<@Nullable WriteAhead, Tofu.Result> apply =
        it ->
            tofu.run(
                shared.deadlines().apply(isSlow()), it, "apply", "-json", "-lock=false", PLAN_FILE);
    var result =
        ownership.whileCreating(
            () ->
                stack.module() == null
                    ? apply.apply(null)
                    : new ModuleApply(context, state, plan.json()).run(apply));
    if (state.refusal().isPresent()) {
      throw state.refusal().get();
    }
    ownership.settleIntent(state.current());
    if (mayAttach) {
      requireNonNull(additions).learnFrom(state.current().resourcesAsTheyAre());
    }
    check(result);
    return outputs();
  }

  private Outputs outputs() {
    return state
        .current()
        .outputs()
        .plus(ForeignAttachments.outputs(context))
        .plus(
            leftovers.isEmpty()
                ? Outputs.NONE
                : Outputs.note(
                    "leftovers",
                    "These have this object's tag but are not in its state, and will outlive it: "
                        + String.join(", ", leftovers)
                        + ". If an interrupted run left them, delete them in the cloud"));
  }

  static Failure cannotRun(IOException cause) {
    return Failure.temporary("OpenTofu could not be run: " + cause.getMessage());
  }

  private Tofu.Result check(Tofu.Result result) {
    if (result.exitCode() == 0) {
      return result;
    }
    var justMade =
        context.isNew() && !(state.current().types().isEmpty() && ownership.imports().isEmpty());
    throw new RunErrors(tofu::restartProviders, stack, rules).failure(result, justMade);
  }

  @Override
  public void close() {
    tofu.close();
    workspace.close();
  }
}
