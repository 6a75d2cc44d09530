package dev.chandler.cli.sandbox;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.chandler.cli.options.Checkout;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.ShellText;
import dev.chandler.sandbox.Sandbox;
import dev.chandler.sandbox.SandboxMode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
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
                  "Keeps the provider's waits, which the sandbox otherwise skips. The choice is remembered.")
          @Nullable Boolean realWaits,
      @Option(
              names = "--drift-interval",
              paramLabel = "TIME",
              defaultValue = "10m",
              description =
                  "How often each object is compared with the cloud. Default: ${DEFAULT-VALUE}.")
          Duration driftInterval,
      @Option(names = "--addons", description = "Also runs the add-on operator, from now on.")
          boolean addons,
      @Option(
              names = "--bare",
              description =
                  "Leaves Chandler out of a new sandbox, for trying an install. The choice is remembered.")
          boolean bare,
      @Option(
              names = "--no-node",
              hidden = true,
              description =
                  "Like --bare, but with no simulated node, so that a real kubelet can join.")
          boolean noNode,
      @Option(
              names = {"-q", "--quiet"},
              description = "Leaves out the hints.")
          boolean quiet)
      throws IOException {
    var sandbox = sandbox();
    var layout = noNode ? SandboxMode.NO_NODE : bare ? SandboxMode.BARE : null;
    if (addons && (layout != null || sandbox.isBare())) {
      throw new CommandFailure(
          "a bare sandbox runs no add-on operator. Add one with: chandler install --addons");
    }
    sandbox.up(new SandboxOperator(sandbox, driftInterval, addons), realWaits, layout);
    out().println("The sandbox is up, in " + sandbox.folder());
    out()
        .println(
            "Its AWS is an emulator, and its node reports pods as running but runs only modules.");
    if (sandbox.isBare()) {
      out()
          .println(
              "It is bare. For what an install there needs, see: chandler sandbox account --help");
    }
    if (!quiet) {
      out().println("Use it with: eval \"$(" + Checkout.command() + " sandbox env)\"");
    }
  }

  @Command(
      name = "env",
      description = "Prints the export lines that point kubectl, Chandler and AWS SDKs at it.")
  void env() throws IOException {
    var sandbox = sandbox();
    sandbox
        .environment()
        .forEach((name, value) -> out().println("export " + name + "=" + ShellText.quoted(value)));
    var bin = sandbox.tools().resolve("bin").toString();
    var path =
        Stream.concat(
                Stream.of(bin),
                Splitter.on(':')
                    .omitEmptyStrings()
                    .splitToStream(Strings.nullToEmpty(System.getenv("PATH"))))
            .distinct();
    out().println("export PATH=" + ShellText.quoted(path.collect(joining(":"))));
    // If left set, these variables would be used along with the sandbox's keys, or instead of them.
    Stream.of("AWS_SESSION_TOKEN", "AWS_PROFILE")
        .filter(name -> System.getenv(name) != null)
        .forEach(name -> out().println("unset " + name));
  }

  @Command(
      name = "account",
      description =
          "Prints the Account for its cloud, to apply after an install in a bare sandbox.")
  void account(
      @Option(
              names = "--secret",
              description =
                  "Prints instead what to apply before: the operator's namespace, and its variables for install --env-secret sandbox.")
          boolean secret)
      throws IOException {
    var access = new SandboxAccess(sandbox());
    try {
      var objects = secret ? access.variables() : List.of(access.account());
      out()
          .println(
              objects.stream()
                  .map(new KubernetesSerialization()::asYaml)
                  .collect(joining())
                  .strip());
    } catch (ConnectException e) {
      throw notRunning();
    }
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
      description =
          "Makes the cloud slow to show changes, as the real one is, until the next down.")
  void lag(
      @Option(
              names = "--iam",
              paramLabel = "TIME",
              description = "How long a new or changed role takes to work; 0s for at once.")
          @Nullable Duration iam,
      @Option(
              names = "--databricks",
              paramLabel = "TIME",
              description =
                  "The longest that a change in Databricks takes to work; 0s for at once.")
          @Nullable Duration databricks)
      throws IOException {
    if (iam == null && databricks == null) {
      throw new ParameterException(
          spec.subcommands().get("lag"), "Give --iam, --databricks or both");
    }
    try {
      if (iam != null) {
        sandbox().gateway().lagIam(iam);
        out().println("Changes to roles now take " + iam.toSeconds() + " s to work");
      }
      if (databricks != null) {
        sandbox().gateway().lagDatabricks(databricks);
        out()
            .println(
                "Changes in Databricks now take up to " + databricks.toSeconds() + " s to work");
      }
    } catch (ConnectException e) {
      throw notRunning();
    }
  }

  @Command(
      name = "maintain",
      description =
          "Makes a Cache's or a Database's pending changes now, as its maintenance window would.")
  void maintain(
      @Parameters(
              paramLabel = "KIND/CLOUD_NAME",
              description =
                  "The kind, and the name from the object's status, such as cache/shop-carts-0a1b2c3d4e5f.")
          ObjectName name)
      throws IOException {
    var service = Map.of("Cache", "elasticache", "Database", "rds").get(name.kind().name());
    if (service == null) {
      throw new CommandFailure("only a Cache or a Database has a maintenance window");
    }
    try {
      sandbox().gateway().control(service, "maintain", name.name());
    } catch (ConnectException e) {
      throw notRunning();
    }
    out().println("What was pending for " + name + " has been done");
  }

  @Command(name = "calls", description = "Prints one JSON line for each cloud call so far.")
  void calls() throws IOException {
    try (var calls = Files.newBufferedReader(sandbox().calls())) {
      calls.transferTo(out());
      out().flush();
    }
  }

  private static CommandFailure notRunning() {
    return new CommandFailure("the sandbox is not running. Start it with: chandler sandbox up");
  }

  private PrintWriter out() {
    return spec.commandLine().getOut();
  }

  private static Optional<Path> variable(String name) {
    return Optional.ofNullable(Strings.emptyToNull(System.getenv(name))).map(Path::of);
  }
}
