package dev.chandler.tofu.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.core.Fence;
import dev.chandler.core.Job;
import dev.chandler.core.Plan;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Finder;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Provider;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.relay.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Plans and applies stacks with real OpenTofu, and providers that stay running. */
public final class Engine implements Planner, Finder, AutoCloseable {
  /**
   * How the engine is set up.
   *
   * @param folder for runs, which hold state in clear while they last; this engine's alone
   * @param environment where providers find their credentials and proxy
   * @param planners how many plans run at once; they take CPU
   * @param appliers how many applies run at once; they mostly wait, with about 90 MiB each. Checks
   *     for drift borrow from these.
   */
  public record Settings(
      Path tofu,
      Path mirror,
      Path folder,
      Map<String, String> environment,
      int planners,
      int appliers,
      Deadlines deadlines) {
    public Settings in(Path other) {
      return new Settings(tofu, mirror, other, environment, planners, appliers, deadlines);
    }
  }

  private final Run.Shared shared;
  private final Path home;
  private boolean initialised;

  public Engine(Settings settings) throws IOException {
    this(settings, Fence.NONE);
  }

  /** Starts no program until the first plan. The fence stands before every call to a provider. */
  public Engine(Settings settings, Fence fence) throws IOException {
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    var folder = settings.folder().toAbsolutePath();
    var runs =
        new Workspace.Root(
            Files.createDirectories(folder.resolve("runs"), ownerOnly),
            ConcurrentHashMap.newKeySet());
    home = Files.createDirectories(folder.resolve("home"), ownerOnly);
    var providers = new Providers(settings.mirror(), settings.environment(), fence);
    shared =
        new Run.Shared(
            new Tofu(settings.tofu(), home),
            new Backend(),
            providers,
            new Lanes(settings.planners(), settings.appliers()),
            new Baselines(),
            runs,
            settings.deadlines());
  }

  /**
   * The only {@code init}. Runs take the backend's address from their environment and attach to
   * running providers, so they share its result and never install or write anything there.
   */
  private synchronized void initialiseOnce() throws IOException {
    if (initialised) {
      return;
    }
    MoreFiles.deleteDirectoryContents(home, RecursiveDeleteOption.ALLOW_INSECURE);
    Backend.declareIn(home);
    var access = shared.backend().open(new RunState(State.EMPTY, _ -> {}));
    try {
      var result =
          shared
              .tofu()
              .run(home, access.environment(), Deadlines.USUAL.plan(), "init", "-no-color");
      if (result.exitCode() != 0) {
        throw new IOException("tofu init failed: " + result.output());
      }
      initialised = true;
    } finally {
      access.revoke().run();
    }
  }

  @Override
  public Plan plan(Stack stack, Goal goal, Job job, CloudRules rules) {
    try {
      initialiseOnce();
    } catch (IOException e) {
      throw Run.cannotRun(e);
    }
    Supplier<Plan> planning = () -> Run.plan(shared, stack, goal, job, rules);
    if (!job.routine()) {
      return shared.lanes().plan(job.tenant(), planning);
    }
    return goal == Goal.PRESENT && !Additions.mayChange(job) && isAsLastPlanned(stack, job)
        ? Plan.nothing(
            State.of(job.stored(StackStep.STATE).orElseThrow())
                .outputs()
                .plus(Additions.outputs(job)))
        : shared.lanes().check(job.tenant(), planning);
  }

  private boolean isAsLastPlanned(Stack stack, Job job) {
    return shared
        .baselines()
        .of(stack, job)
        .filter(
            it ->
                shared
                    .lanes()
                    .read(
                        job.tenant(),
                        () ->
                            shared
                                .providers()
                                .repeats(stack.provider(), it, shared.deadlines().plan())))
        .isPresent();
  }

  /** It takes no worker, since its caller is a run that has one. */
  @Override
  public Optional<JsonNode> find(Provider provider, String type, String id, CloudRules rules) {
    var stack = new Stack(provider, List.of(new Resource(type, "found", Block.EMPTY)), Map.of());
    try {
      initialiseOnce();
      return new Probe(shared, stack, rules).find(id);
    } catch (IOException e) {
      throw Run.cannotRun(e);
    }
  }

  /**
   * The ARNs of the resources in a stored state. Those that are only settings of another have none.
   */
  public static List<String> arnsIn(String state) {
    return State.of(state).arns();
  }

  /** The attributes that a stored state has at each address. */
  public static Function<String, JsonNode> attributesIn(String state) {
    return State.of(state)::attributes;
  }

  @Override
  public void close() throws IOException {
    try (var _ = shared.backend();
        var _ = shared.providers()) {
      shared.tofu().close();
    }
  }
}
