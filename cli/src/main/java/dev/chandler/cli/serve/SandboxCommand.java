package dev.chandler.cli.serve;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.chandler.cli.options.Checkout;
import dev.chandler.cli.options.CommandFailure;
import dev.chandler.sandbox.Sandbox;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code chandler sandbox}. */
@Command(
    name = "sandbox",
    description =
        "A real Kubernetes control plane, an emulated AWS and the operator, all on loopback. Its folder is $CHANDLER_SANDBOX, or ~/.local/state/chandler/sandbox.")
public final class SandboxCommand {
  @Spec CommandSpec spec;

  public static Sandbox sandbox() {
    var home = variable("HOME").orElse(Path.of(System.getProperty("user.home")));
    var folder =
        variable("CHANDLER_SANDBOX")
            .orElse(
                variable("XDG_STATE_HOME")
                    .orElse(home.resolve(".local/state"))
                    .resolve("chandler/sandbox"));
    return new Sandbox(folder.toAbsolutePath().normalize(), Checkout.tools());
  }

  @Command(
      name = "up",
      description = "Starts whatever is not running, with its data, and returns when all is ready.")
  void up(
      @Option(
              names = "--real-waits",
              negatable = true,
              description =
                  "Leaves in the provider's sleeps, as against AWS. The choice is remembered.")
          @Nullable Boolean realWaits,
      @Option(
              names = "--drift-interval",
              paramLabel = "TIME",
              defaultValue = "10m",
              description =
                  "How often each object is compared with the cloud. Default: ${DEFAULT-VALUE}.")
          Duration driftInterval,
      @Option(
              names = {"-q", "--quiet"},
              description = "Leaves out the hints.")
          boolean quiet)
      throws IOException {
    var sandbox = sandbox();
    sandbox.up(
        new SandboxOperator(spec.root().userObject().getClass().getName(), driftInterval),
        realWaits);
    out().println("The sandbox is up, in " + sandbox.folder());
    out().println("Its AWS is an emulator, and its node reports pods as running but runs nothing.");
    if (!quiet) {
      out().println("Use it with: eval \"$(./chandler sandbox env)\"");
    }
  }

  @Command(
      name = "env",
      description = "Prints the export lines that point kubectl, Chandler and AWS SDKs at it.")
  void env() throws IOException {
    var sandbox = sandbox();
    sandbox
        .environment()
        .forEach((name, value) -> out().println("export " + name + "=" + quote(value)));
    var bin = sandbox.tools().resolve("bin").toString();
    var path =
        Stream.concat(
                Stream.of(bin),
                Splitter.on(':')
                    .omitEmptyStrings()
                    .splitToStream(Strings.nullToEmpty(System.getenv("PATH"))))
            .distinct();
    out().println("export PATH=" + quote(path.collect(joining(":"))));
    // Left set, these would be sent along with the sandbox's keys, or instead of them.
    Stream.of("AWS_SESSION_TOKEN", "AWS_PROFILE")
        .filter(name -> System.getenv(name) != null)
        .forEach(name -> out().println("unset " + name));
  }

  @Command(name = "down", description = "Stops it. Its data stays for the next up.")
  void down(@Option(names = "--purge", description = "Removes its data too.") boolean purge)
      throws IOException {
    var sandbox = sandbox();
    out().println(sandbox.down() ? "The sandbox is down" : "The sandbox was not running");
    if (purge) {
      sandbox.purge();
    }
  }

  @Command(
      name = "lag",
      description = "Makes the cloud slow to show changes, as AWS is, until the next down.")
  void lag(
      @Option(
              names = "--iam",
              required = true,
              paramLabel = "TIME",
              description = "How long a new or changed role takes to work; 0s for at once.")
          Duration iam)
      throws IOException {
    try {
      sandbox().gateway().lagIam(iam);
    } catch (ConnectException e) {
      throw new CommandFailure("the sandbox is not running. Start it with: chandler sandbox up");
    }
    out().println("Changes to roles now take " + iam.toSeconds() + " s to work");
  }

  @Command(name = "calls", description = "Prints one JSON line for each cloud call so far.")
  void calls() throws IOException {
    try (var calls = Files.newBufferedReader(sandbox().calls())) {
      calls.transferTo(out());
      out().flush();
    }
  }

  private PrintWriter out() {
    return spec.commandLine().getOut();
  }

  private static Optional<Path> variable(String name) {
    return Optional.ofNullable(Strings.emptyToNull(System.getenv(name))).map(Path::of);
  }

  private static String quote(String value) {
    return value.matches("[\\w./:@%+=-]+") ? value : "'" + value.replace("'", "'\\''") + "'";
  }
}
