package dev.chandler.cli.operate;

import static java.util.stream.Collectors.joining;

import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.cli.options.OutputOption;
import dev.chandler.core.Json;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.runtime.text.Printable;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler logs}. */
@Command(
    name = "logs",
    description =
        "Shows an object's last run: what was planned, applied, waited for or refused, and when.")
public final class LogsCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOption output = new OutputOption();

  @Parameters(paramLabel = "KIND/NAME", description = "The object, such as bucket/uploads.")
  ObjectName name;

  @Override
  public void run() {
    var out = spec.commandLine().getOut();
    try (var client = cluster.connect(namespace.given())) {
      var lines = name.fetch(client).status().lastRun();
      if (output.isJson()) {
        out.println(Json.pretty(Map.of("lines", lines)).strip());
      } else {
        out.println(
            lines.isEmpty()
                ? "No run of " + name + " is on record"
                : lines.stream().map(Printable::line).collect(joining("\n")));
      }
    }
  }
}
