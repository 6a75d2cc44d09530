package dev.chandler.cli.operate;

import dev.chandler.api.Annotations;
import dev.chandler.cli.apply.ReconcileTrigger;
import dev.chandler.cli.apply.WaitOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.core.CommandFailure;
import dev.chandler.operator.command.ClusterOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler approve}. */
@Command(
    name = "approve",
    description =
        "Approves one plan that loses data or adopts a resource. An approval works only once. You need the RBAC verb approve.")
public final class ApproveCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin WaitOptions waiting = new WaitOptions();

  @Parameters(
      index = "0",
      paramLabel = "KIND/NAME",
      description = "The object, such as bucket/uploads.")
  ObjectName name;

  @Parameters(
      index = "1",
      paramLabel = "PLAN_ID",
      description = "The plan's id, from chandler plan or the object's status.plan.id.")
  String id;

  @Override
  public Integer call() throws InterruptedException {
    try (var client = cluster.connect(namespace.given())) {
      var object = name.fetch(client);
      var held = object.status().plan();
      if (held == null) {
        throw new CommandFailure("no plan of " + name + " is waiting for approval");
      }
      if (!held.id().equals(id)) {
        throw new CommandFailure(
            "nothing was approved. The plan that is waiting is "
                + held.id()
                + ": "
                + held.summary());
      }
      var approved = ReconcileTrigger.send(client, object, Map.of(Annotations.APPROVE, id));
      spec.commandLine().getOut().println("Approved " + id + ": " + held.summary());
      if (approved.isMarkedForDeletion()) {
        waiting.untilGone(client, approved);
      } else {
        waiting.untilReady(client, List.of(approved), false);
      }
    }
    return CommandLine.ExitCode.OK;
  }
}
