package dev.chandler.cli.move;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.chandler.cli.apply.WaitOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Outputs;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code chandler move}. The operator makes the move; this writes the manifests that ask for it.
 */
@Command(
    name = "move",
    description =
        "Renames an object, or moves it to another namespace, with its resource, state and password. It then rewrites what refers to the object. If it is interrupted, run it again.")
public final class MoveCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin WaitOptions waiting = new WaitOptions();

  @Parameters(paramLabel = "KIND/NAME", description = "The object, such as bucket/uploads.")
  ObjectName name;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "[NAMESPACE/]NAME",
      description = "Its new name.")
  String to;

  @Option(
      names = "--dry-run",
      description = "Prints the new manifest and the steps to take in Git, and changes nothing.")
  boolean dryRun;

  @Override
  public Integer call() {
    if (!name.kind().isMovable()) {
      throw new CommandFailure(
          "a "
              + name.kind().name()
              + " cannot be moved. These can: "
              + AllKinds.OFFLINE.stream()
                  .filter(KindType::isMovable)
                  .map(KindType::name)
                  .collect(joining(", ")));
    }
    try (var client = cluster.connect(namespace.given())) {
      var from = new ObjectKey(name.kind().name(), client.getNamespace(), name.name());
      var destination =
          MoveIntent.parse(to, from)
              .orElseThrow(
                  () ->
                      new CommandLine.ParameterException(
                          spec.commandLine(),
                          "--to takes another name, as NAME or NAMESPACE/NAME, in lower case"));
      var move = new Move(client, name.kind(), from, destination);
      if (dryRun) {
        spec.commandLine()
            .getOut()
            .print(client.getKubernetesSerialization().asYaml(move.manifest()));
        spec.commandLine().getErr().println(move.stepsInGit());
      } else {
        make(move, client);
      }
    }
    return CommandLine.ExitCode.OK;
  }

  private void make(Move move, KubernetesClient client) {
    var out = spec.commandLine().getOut();
    var moved = move.begin();
    waiting.until(move::awaited);
    out.println(move.from() + " has moved to " + move.to());
    var references = new ObjectReferences(client, move.from(), move.to()).rewrite();
    var workloads = new WorkloadReferences(client, move.from(), moved).rewrite();
    Stream.concat(references.stream(), workloads.stream())
        .sorted(Comparator.comparing(Rewrite::isDone).reversed())
        .forEach(out::println);
    if (workloads.stream().allMatch(Rewrite::isDone)) {
      move.deleteOld();
      waiting.until(move::awaitedDeletion);
      out.println(move.fateOfOld());
    } else {
      out.printf(
          "%s stays, so that those workloads keep their Secrets. Once they no longer use it, run this command again%n",
          move.from());
    }
    if (!move.from().namespace().equals(move.to().namespace())
        && move.current().status().password() != null) {
      var supplied = Outputs.of(move.current().getSpec()).text("passwordSecret");
      out.printf(
          "Namespace %s has had the password. Once none of its pods needs that, %s%n",
          move.from().namespace(),
          supplied
              .map(it -> "put a new one in Secret " + move.to().namespace() + "/" + it)
              .orElse(
                  "run: chandler rotate -n %s %s/%s"
                      .formatted(
                          move.to().namespace(),
                          Ascii.toLowerCase(move.to().kind()),
                          move.to().name())));
    }
  }
}
