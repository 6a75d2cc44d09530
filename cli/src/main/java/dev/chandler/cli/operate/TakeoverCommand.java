package dev.chandler.cli.operate;

import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.cli.apply.ReconcileTrigger;
import dev.chandler.cli.apply.WaitOptions;
import dev.chandler.core.CommandFailure;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.operator.ledger.InstallationSecrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  @Mixin WaitOptions waiting = new WaitOptions();

  @Parameters(paramLabel = "ACCOUNT", arity = "0..*", description = "Default: every Account.")
  List<String> names = List.of();

  @Override
  public Integer call() throws InterruptedException {
    try (var client = cluster.connect(Optional.empty())) {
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
      var request = Map.of(Annotations.TAKEOVER, InstallationSecrets.clusterOf(client));
      waiting.untilReady(
          client,
          accounts.stream().map(it -> ReconcileTrigger.send(client, it, request)).toList(),
          false);
    }
    spec.commandLine().getOut().println("This cluster owns the state");
    return CommandLine.ExitCode.OK;
  }
}
