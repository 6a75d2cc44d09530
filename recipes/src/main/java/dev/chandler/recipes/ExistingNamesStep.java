package dev.chandler.recipes;

import dev.chandler.api.RecipeSpec;
import dev.chandler.aws.GrantedNames;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.Stage;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Runs a module only while its inputs may name the existing resources that they do. Once one may
 * not, the module is no longer run, and the Resource loses its outputs and its access. What the
 * module has made is left as it is.
 *
 * @param inForce the names that the Resource was last proven with
 */
record ExistingNamesStep(
    ModuleStep module,
    List<ExistingName> names,
    ModuleLookups lookups,
    GrantedNames grants,
    List<ExistingName> inForce)
    implements StackStep {
  private static final String CAUSE = "withdrawalCause";
  private static final String FIX = "withdrawalFix";

  /**
   * The stage that keeps a Resource from being Ready while it has lost its access. As a link, it
   * lets the loss be proven.
   */
  static final Stage VERDICT =
      new Stage(
          "names", it -> new Verdict(it.text(CAUSE).orElse(""), it.text(FIX).orElse("")), true);

  /** It refuses nothing in a preview, where the outputs that it is made from may be out of date. */
  private record Verdict(String cause, String fix) implements ProofStep {
    @Override
    public String fingerprint() {
      return Json.digest(this);
    }

    @Override
    public boolean onlyRefuses() {
      return true;
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      return cause.isEmpty()
          ? new Progress.Done(Outputs.NONE)
          : new Progress.Stalled(Reason.NotAllowed, cause, fix);
    }
  }

  @Override
  public String fingerprint() {
    return Json.digest(
        List.of(
            module.fingerprint(),
            names.stream().map(it -> it.ungranted(grants).isEmpty()).toList()));
  }

  /** A new name that is refused only fails, so that a bad edit takes no Secret away. */
  @Override
  public Plan plan(StepContext context) {
    // The grants come first, so that no failing lookup can delay a withdrawal.
    return refused(it -> it.ungranted(grants))
        .or(() -> refused(it -> it.taken(lookups.of(it.type(), it.id(), it.name(), false))))
        .orElseGet(() -> module.plan(context));
  }

  @Override
  public Plan planAccess(StepContext context) {
    return refused(it -> it.ungranted(grants)).orElseGet(() -> module.planAccess(context));
  }

  private Optional<Plan> refused(Function<ExistingName, Optional<Failure>> check) {
    for (var name : names) {
      var refusal = check.apply(name).orElse(null);
      if (refusal != null) {
        if (!inForce.contains(name)) {
          throw refusal;
        }
        return Optional.of(new Withdrawal(refusal, new TreeSet<>(module.module().precious())));
      }
    }
    return Optional.empty();
  }

  /**
   * A plan that changes nothing in the cloud, and that a preview shows as refused.
   *
   * @param precious what must stay guarded, since a revision that is proven meanwhile has not been
   *     applied
   */
  private record Withdrawal(Failure refusal, Set<String> precious) implements Plan {
    @Override
    public Change change() {
      return Change.NONE;
    }

    @Override
    public void check() {
      throw refusal;
    }

    @Override
    public Outputs apply() {
      return asFound();
    }

    @Override
    public Outputs asFound() {
      return Outputs.of(
          Map.of(
              Outputs.WITHDRAWN,
              true,
              ResourceOutputs.MADE,
              Map.of(),
              "access",
              RecipeSpec.Access.NONE,
              "holdsData",
              precious,
              CAUSE,
              refusal.message(),
              FIX,
              refusal.fix()));
    }
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return outputs.is(Outputs.WITHDRAWN)
        ? new Progress.Done(Outputs.NONE)
        : module.prove(context, outputs);
  }

  /**
   * A module that only reads has nothing to remove, and what it reads may be gone or out of reach.
   */
  @Override
  public Plan planRemoval(StepContext context) {
    var onlyReads =
        context
            .stored(STATE)
            .filter(
                it ->
                    Json.read(it)
                        .path("resources")
                        .valueStream()
                        .allMatch(each -> each.path("mode").asText().equals("data")))
            .isPresent();
    return onlyReads && stack().resources().isEmpty()
        ? Plan.nothing(Outputs.NONE)
        : module.planRemoval(context);
  }

  @Override
  public Stack stack() {
    return module.stack();
  }

  @Override
  public CloudRules rules() {
    return module.rules();
  }

  @Override
  public Planner planner() {
    return module.planner();
  }
}
