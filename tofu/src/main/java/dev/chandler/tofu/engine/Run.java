package dev.chandler.tofu.engine;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Workers;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.relay.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One plan of one stack, and its apply. */
final class Run implements Plan {
  private static final String PLAN_FILE = "plan";
  private static final String STATE = "state";
  private static final int HAS_CHANGES = 2;

  /** What OpenTofu says when it is stopped, or loses its provider. */
  private static final Pattern INTERRUPTION =
      Pattern.compile(
          "Plugin did not respond|Plugin error|Request cancelled|Failed to load plugin schemas|code = Unavailable|execution halted|[Oo]peration cancell?ed|Error loading state|Error refreshing state");

  /** What all runs share. */
  record Shared(Tofu tofu, Backend backend, Providers providers, Workers appliers, Path runs) {}

  private final Shared shared;
  private final Stack stack;
  private final Job job;
  private final Function<String, Failure> triage;
  private final RunState state;
  private final Workspace workspace;
  private final Backend.Access access;
  private final Map<String, String> environment;
  private Claims claims = new Claims(Map.of(), List.of());
  private @Nullable Change change;

  private Run(Shared shared, Stack stack, Job job, Function<String, Failure> triage)
      throws IOException {
    this.shared = shared;
    this.stack = stack;
    this.job = job;
    this.triage = triage;
    this.state =
        new RunState(
            job.stored(STATE).map(State::of).orElse(State.EMPTY),
            next -> job.store(STATE, next.json()));
    this.workspace = new Workspace(shared.runs(), job);
    this.access = shared.backend().open(state);
    this.environment = new HashMap<>(access.environment());
  }

  static Run plan(
      Shared shared, Stack stack, Planner.Goal goal, Job job, Function<String, Failure> triage) {
    try {
      var run = new Run(shared, stack, job, triage);
      try {
        run.plan(goal);
        return run;
      } catch (IOException | RuntimeException e) {
        run.close();
        throw e;
      }
    } catch (IOException e) {
      throw cannotRun(e);
    }
  }

  private void plan(Planner.Goal goal) throws IOException {
    state.write(workspace.latest(state.current()));
    writeConfiguration();
    attachProvider();
    liftTaints();
    if (goal == Planner.Goal.PRESENT) {
      importWhatIsOurs();
    }
    var destroy = "-destroy=" + (goal == Planner.Goal.REMOVED);
    var result =
        tofu("plan", "-json", "-lock=false", "-detailed-exitcode", destroy, "-out=" + PLAN_FILE);
    if (result.exitCode() == HAS_CHANGES) {
      var shown = check(tofu("show", "-json", PLAN_FILE));
      change =
          PlanReader.read(
              Json.read(shown.output()), stack, state.current(), job.ledger().address());
    } else {
      check(result);
    }
  }

  private void writeConfiguration() throws IOException {
    Rendering.write(stack, workspace.folder());
    Backend.declareIn(workspace.folder());
  }

  /** A type that is only in state must stay in the schema, or its removal cannot be planned. */
  private void attachProvider() throws IOException {
    var types = new HashSet<>(state.current().types());
    stack.resources().forEach(resource -> types.add(resource.type()));
    environment.put("TF_REATTACH_PROVIDERS", shared.providers().reattach(stack.provider(), types));
  }

  /** A failed read after a create taints it, and a taint alone must never replace anything. */
  private void liftTaints() {
    for (var address : state.current().tainted()) {
      check(tofu("untaint", "-lock=false", address));
    }
  }

  private void importWhatIsOurs() throws IOException {
    claims = Claims.look(stack, state.current(), job);
    if (!claims.imports().isEmpty()) {
      Files.writeString(workspace.folder().resolve("imports.tf.json"), claims.importBlocks());
    }
  }

  @Override
  public Change change() {
    return requireNonNullElse(change, Change.NONE);
  }

  @Override
  public Outputs apply() {
    state.makeDurable();
    workspace.forgetEarlier();
    if (change != null) {
      claims.declareIntent(job);
      var result =
          shared
              .appliers()
              .run(job.tenant(), () -> tofu("apply", "-json", "-lock=false", PLAN_FILE));
      if (state.refusal().isPresent()) {
        throw state.refusal().get();
      }
      Claims.settleIntent(stack, state.current(), job);
      check(result);
    }
    return state.current().outputs();
  }

  private Tofu.Result tofu(String... arguments) {
    try {
      return shared.tofu().run(workspace.folder(), environment, arguments);
    } catch (IOException e) {
      throw cannotRun(e);
    }
  }

  private static Failure cannotRun(IOException cause) {
    return Failure.temporary("OpenTofu could not be run: " + cause.getMessage());
  }

  private Tofu.Result check(Tofu.Result result) {
    if (result.exitCode() == 0) {
      return result;
    }
    var errors = String.join("; ", result.errors());
    if (errors.isEmpty()) {
      throw Failure.temporary("OpenTofu ended with " + result);
    }
    if (INTERRUPTION.matcher(errors).find()) {
      throw Failure.temporary("The run was interrupted: " + errors);
    }
    throw triage.apply(errors);
  }

  @Override
  public void close() {
    access.revoke().run();
    workspace.close();
  }
}
