package dev.chandler.cli.operate;

import dev.chandler.cli.apply.ReconcileTrigger;
import dev.chandler.cli.apply.WaitOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.cli.options.OutputOption;
import dev.chandler.operator.command.ClusterOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code chandler reconcile}. */
@Command(
    name = "reconcile",
    description = "Compares an object with the cloud now, repairs it, and waits for the result.")
public final class ReconcileCommand implements Callable<Integer> {
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOption output = new OutputOption();
  @Mixin WaitOptions waiting = new WaitOptions();

  @Parameters(paramLabel = "KIND/NAME", description = "The object, such as bucket/uploads.")
  ObjectName name;

  @Override
  public Integer call() throws InterruptedException {
    try (var client = cluster.connect(namespace.given())) {
      waiting.untilReady(
          client,
          List.of(ReconcileTrigger.send(client, name.fetch(client), Map.of())),
          output.isJson());
    }
    return CommandLine.ExitCode.OK;
  }
}
