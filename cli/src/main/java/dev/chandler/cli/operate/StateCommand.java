package dev.chandler.cli.operate;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.Api;
import dev.chandler.api.Status;
import dev.chandler.cli.apply.ReconcileTrigger;
import dev.chandler.cli.apply.WaitOptions;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler state}. */
@Command(
    name = "state",
    description = "Moves state to S3, or changes its encryption key.",
    subcommands = {StateCommand.Move.class, ChangeKeyCommand.class})
public final class StateCommand {
  @Command(
      name = "move",
      description =
          "Moves the state of an Account's objects from the cluster to S3, while they keep running. It sets spec.state; put that in the Account's manifest too.")
  static final class Move implements Callable<Integer> {
    @Spec CommandSpec spec;
    @Mixin ClusterOptions cluster = new ClusterOptions();
    @Mixin WaitOptions waiting = new WaitOptions();

    @Parameters(paramLabel = "ACCOUNT", description = "The Account's name.")
    String name;

    @Option(
        names = "--bucket",
        required = true,
        paramLabel = "NAME",
        description = "A bucket that exists.")
    String bucket;

    @Option(
        names = "--region",
        paramLabel = "REGION",
        description = "The bucket's region. Default: the Account's.")
    @Nullable String region;

    @Option(
        names = "--kms-key-arn",
        paramLabel = "ARN",
        description = "A key with which S3 encrypts the state a second time.")
    @Nullable String kmsKeyArn;

    @Override
    public Integer call() throws InterruptedException {
      try (var client = cluster.connect(Optional.empty())) {
        var account = ObjectName.account(name);
        var patch =
            Map.of("spec", Map.of("state", new AccountSpec.State(bucket, region, kmsKeyArn)));
        var edited =
            client
                .resource(account.fetch(client))
                .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(patch));
        waiting.untilReady(client, List.of(ReconcileTrigger.send(client, edited, Map.of())), false);
        if (account
            .fetch(client)
            .status()
            .condition(Status.READY)
            .filter(it -> it.reason().equals(Reason.Standby.name()))
            .isPresent()) {
          throw new CommandFailure(
              "nothing was moved: another cluster owns the state in s3://" + bucket);
        }
      }
      spec.commandLine()
          .getOut()
          .println(
              "The state is in s3://"
                  + bucket
                  + ". It cannot be read without the Secret "
                  + Api.NAMESPACE
                  + "/chandler-ledger-key: back that up.");
      return CommandLine.ExitCode.OK;
    }
  }
}
