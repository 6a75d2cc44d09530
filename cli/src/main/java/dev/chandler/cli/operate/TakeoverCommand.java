package dev.chandler.cli.operate;

import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.cli.apply.Nudge;
import dev.chandler.cli.apply.Waiting;
import dev.chandler.cli.options.ClusterOptions;
import dev.chandler.cli.options.CommandFailure;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.operator.ledger.Installation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler takeover}. */
@Command(
    name = "takeover",
    description =
        "Makes this cluster the owner of an Account's resources, as after a restore. The cluster that owned them goes on publishing Secrets, and changes nothing more.")
public final class TakeoverCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin Waiting waiting = new Waiting();

  @Parameters(paramLabel = "ACCOUNT", arity = "0..*", description = "Default: every Account.")
  List<String> names = List.of();

  @Override
  public Integer call() throws InterruptedException {
    try (var client = cluster.connect(new NamespaceOption())) {
      var accounts =
          client.resources(Account.class).list().getItems().stream()
              .filter(it -> names.isEmpty() || names.contains(it.getMetadata().getName()))
              .toList();
      if (accounts.size() < Math.max(1, Set.copyOf(names).size())) {
        throw new CommandFailure(
            "nothing was taken over: "
                + (names.isEmpty()
                    ? "there is no Account. Apply it first"
                    : "not all of " + String.join(", ", names) + " are Accounts in this cluster"));
      }
      var request = Map.of(Annotations.TAKEOVER, Installation.clusterOf(client));
      waiting.untilReady(
          client, accounts.stream().map(it -> Nudge.send(client, it, request)).toList(), false);
    }
    spec.commandLine().getOut().println("This cluster owns the state");
    return CommandLine.ExitCode.OK;
  }
}
