package dev.chandler.cli.apply;

import static java.util.stream.Collectors.joining;

import dev.chandler.cli.input.FileOptions;
import dev.chandler.cli.options.ClusterOptions;
import dev.chandler.cli.options.CommandFailure;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.OutputOption;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code chandler apply}. */
@Command(
    name = "apply",
    description =
        "Applies manifests, and shows what is done and what is waiting until all is Ready. If any has an error, none is applied.")
public final class ApplyCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin FileOptions files = new FileOptions();
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOption output = new OutputOption();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "10m",
      description = "How long to wait. Default: ${DEFAULT-VALUE}.")
  Duration timeout;

  @Override
  public Integer call() throws InterruptedException {
    var manifests = files.read(namespace).valid();
    var out = spec.commandLine().getOut();
    var progress = output.isJson() ? spec.commandLine().getErr() : out;
    var tree = output.isJson() ? new Tree(progress, false) : Tree.on(out);
    try (var client = cluster.connect(namespace);
        var follower =
            new Follower(client, new Applier(client, manifests).apply(progress::println))) {
      var rows = follower.follow(timeout, tree::update, InstantSource.system());
      if (output.isJson()) {
        out.println(Row.json(rows));
      } else if (!rows.isEmpty()) {
        tree.finish(rows);
      }
      return verdict(rows);
    }
  }

  private static int verdict(List<Row> rows) {
    var stalled = titles(rows, state -> state == Row.State.Stalled);
    if (!stalled.isEmpty()) {
      throw new CommandFailure("stalled: " + stalled);
    }
    var unready = titles(rows, state -> state != Row.State.Ready);
    if (!unready.isEmpty()) {
      throw new CommandFailure(
          "timed out waiting for "
              + unready
              + ". The operator carries on; follow it with: chandler status");
    }
    return CommandLine.ExitCode.OK;
  }

  private static String titles(List<Row> rows, Predicate<Row.State> which) {
    return rows.stream()
        .filter(row -> which.test(row.state()))
        .map(Row::title)
        .collect(joining(", "));
  }
}
