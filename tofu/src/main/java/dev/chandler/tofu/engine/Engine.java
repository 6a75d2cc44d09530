package dev.chandler.tofu.engine;

import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Plan;
import dev.chandler.core.Workers;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.relay.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.function.Function;

/** Plans and applies stacks with real OpenTofu, and providers that stay running. */
public final class Engine implements Planner, AutoCloseable {
  /**
   * How the engine is set up.
   *
   * @param folder for runs, which hold state in clear while they last; this engine's alone
   * @param environment where providers find their credentials and proxy
   * @param planners how many plans run at once; they take CPU
   * @param appliers how many applies run at once; they mostly wait, with about 90 MiB each
   */
  public record Settings(
      Path tofu,
      Path mirror,
      Path folder,
      Map<String, String> environment,
      int planners,
      int appliers) {}

  private final Run.Shared shared;
  private final Workers planners;

  public Engine(Settings settings) throws IOException {
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    var folder = settings.folder().toAbsolutePath();
    var runs = Files.createDirectories(folder.resolve("runs"), ownerOnly);
    var home = Files.createDirectories(folder.resolve("home"), ownerOnly);
    var providers = new Providers(settings.mirror(), settings.environment());
    shared =
        new Run.Shared(
            new Tofu(settings.tofu(), home),
            new Backend(),
            providers,
            new Workers(settings.appliers()),
            runs);
    planners = new Workers(settings.planners());
    try {
      initialise(home);
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /**
   * The only {@code init}. Runs take the backend's address from their environment and attach to
   * running providers, so they share its result and never install or write anything there.
   */
  private void initialise(Path home) throws IOException {
    Backend.declareIn(home);
    var access = shared.backend().open(new RunState(State.EMPTY, _ -> {}));
    try {
      var result =
          shared.tofu().run(home, access.environment(), "init", "-reconfigure", "-no-color");
      if (result.exitCode() != 0) {
        throw new IOException("tofu init failed: " + result.output());
      }
    } finally {
      access.revoke().run();
    }
  }

  @Override
  public Plan plan(Stack stack, Goal goal, Job job, Function<String, Failure> triage) {
    return planners.run(job.tenant(), () -> Run.plan(shared, stack, goal, job, triage));
  }

  @Override
  public void close() throws IOException {
    shared.tofu().close();
    shared.providers().close();
    shared.backend().close();
  }
}
