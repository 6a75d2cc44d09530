package dev.chandler.cli.apply;

import dev.chandler.api.Api;
import dev.chandler.api.Status;
import dev.chandler.cli.input.FileOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.OutputOption;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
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
  @Mixin WaitOptions waiting = new WaitOptions();

  @Override
  public Integer call() throws InterruptedException {
    var manifests = files.read(namespace).valid();
    var progress = output.isJson() ? spec.commandLine().getErr() : spec.commandLine().getOut();
    try (var client = cluster.connect(namespace.given())) {
      var applied = new Applier(client, manifests).apply(progress::println);
      waiting.untilReady(
          client,
          applied.stream().map(object -> retryIfStalled(client, object)).toList(),
          output.isJson());
    }
    return CommandLine.ExitCode.OK;
  }

  /**
   * Requests a reconcile of a stalled object. The cause may have been fixed outside the cluster,
   * which triggers no event.
   */
  private static HasMetadata retryIfStalled(
      KubernetesClient client, GenericKubernetesResource object) {
    var stalled =
        AllKinds.OFFLINE
            .named(object.getKind())
            .filter(_ -> object.getApiVersion().equals(Api.API_VERSION))
            .filter(
                kind ->
                    client
                        .getKubernetesSerialization()
                        .convertValue(object, kind.objectType())
                        .currently(Status.STALLED));
    return stalled.isPresent() ? ReconcileTrigger.send(client, object, Map.of()) : object;
  }
}
