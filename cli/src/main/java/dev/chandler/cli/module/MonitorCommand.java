package dev.chandler.cli.module;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chandler.cli.options.OutputOption;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.operator.cluster.OnChange;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.sdk.admission.DecisionLine;
import dev.chandler.sdk.deploy.ModuleNames;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler module monitor}. */
@Command(
    name = "monitor",
    description = "Shows a module's decisions as they are made, from the logs of all its replicas.")
final class MonitorCommand implements Callable<Integer> {
  private static final Duration RETRY = Duration.ofSeconds(3);

  @Spec CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOption output = new OutputOption();

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME|DIR",
      description = "The module, or its project. Default: all modules.")
  @Nullable String module;

  @Option(names = "--denied", description = "Shows only denials.")
  boolean deniedOnly;

  private final Set<String> followed = ConcurrentHashMap.newKeySet();
  private final Set<String> begun = ConcurrentHashMap.newKeySet();

  @Override
  public Integer call() throws IOException {
    try (var client = cluster.connect(Optional.empty())) {
      var names = module == null ? null : FolderParameter.named(module, client, spec.commandLine());
      var pods =
          names == null
              ? client.pods().inAnyNamespace().withLabel(ModuleNames.LABEL)
              : client.pods().inNamespace(names.namespace()).withLabels(names.selector());
      var present = pods.list().getItems().stream().map(it -> it.getMetadata().getUid()).toList();
      if (present.isEmpty()) {
        throw new CommandFailure(
            (names == null ? "no module has" : names.module() + " has no")
                + " pods here. See: chandler module list");
      }
      var informer =
          pods.inform(
              new OnChange<>(
                  pod -> follow(client, pod, present.contains(pod.getMetadata().getUid()))),
              RETRY.toMillis());
      informer.stopped().toCompletableFuture().join();
    }
    return CommandLine.ExitCode.OK;
  }

  /**
   * Streams a pod's log. If the stream ends, it is reopened on the informer's next event for the
   * pod.
   */
  private void follow(KubernetesClient client, Pod pod, boolean wasThere) {
    var uid = pod.getMetadata().getUid();
    if (!"Running".equals(pod.getStatus().getPhase())
        || pod.isMarkedForDeletion()
        || !followed.add(uid)) {
      return;
    }
    var logs = client.pods().resource(pod).inContainer("module");
    var isFirst = begun.add(uid);
    Thread.startVirtualThread(
        () -> {
          // Read a new pod's log from its start, so that no decision is missed.
          try (var log = isFirst && !wasThere ? logs.watchLog() : logs.tailingLines(0).watchLog();
              var lines = new BufferedReader(new InputStreamReader(log.getOutput(), UTF_8))) {
            if (isFirst) {
              spec.commandLine().getErr().println("Following " + pod.getMetadata().getName());
            }
            lines.lines().flatMap(it -> DecisionLine.in(it).stream()).forEach(this::show);
          } catch (IOException | UncheckedIOException | KubernetesClientException e) {
            spec.commandLine()
                .getErr()
                .println("Lost the log of " + pod.getMetadata().getName() + ": " + e.getMessage());
          } finally {
            followed.remove(uid);
          }
        });
  }

  private void show(DecisionLine decision) {
    if (!deniedOnly || !decision.allowed()) {
      spec.commandLine().getOut().println(output.isJson() ? Json.write(decision) : text(decision));
    }
  }

  private static String text(DecisionLine it) {
    var verdict = !it.allowed() ? "DENIED" : it.changes().isEmpty() ? "allowed" : "changed";
    var details = new ArrayList<>(it.allowed() ? it.changes() : List.of(it.message()));
    it.warnings().forEach(warning -> details.add("warning: " + warning));
    var line =
        "%tT  %-7s  %s %s: %s %s %s by %s%s%s"
            .formatted(
                LocalTime.now(ZoneId.systemDefault()),
                verdict,
                it.module(),
                it.stage(),
                it.operation(),
                it.kind(),
                it.namespace().isEmpty() ? it.name() : it.namespace() + "/" + it.name(),
                it.user(),
                it.dryRun() ? " (dry run)" : "",
                details.isEmpty() ? "" : ": " + String.join("; ", details));
    // Strip control characters, since the sender of the object chose some of this text.
    return line.replaceAll("\\p{Cc}", " ");
  }
}
