package dev.chandler.cli.module;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.cli.input.FileOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.OutputOption;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.operator.wiring.PodTemplate;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.Action;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.Operation;
import dev.chandler.sdk.testkit.ModuleTester;
import dev.chandler.sdk.watch.LeaderTasks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code chandler module try}. */
@Command(
    name = "try",
    description =
        "Runs manifests through a module, with no cluster. Prints the diff, the verdict, and why each binding did or did not match. Exits 1 if any is denied.")
final class TryCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin FolderParameter folder = new FolderParameter();
  @Mixin FileOptions files = new FileOptions();
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin OutputOption output = new OutputOption();
  @Mixin LogOption log = new LogOption();

  enum Verb {
    CREATE,
    UPDATE,
    DELETE
  }

  @Option(
      names = "--operation",
      paramLabel = "VERB",
      description = "create, update or delete. Default: create, or update with --old.")
  @Nullable Verb operation;

  @Option(
      names = "--old",
      paramLabel = "PATH",
      description =
          "The objects as they were before an update, found by kind and name. Default: as they are.")
  @Nullable Path old;

  @Option(
      names = "--as",
      paramLabel = "USER",
      description = "Who sends them. Default: ${DEFAULT-VALUE}.")
  String user = "tester";

  @Option(
      names = "--as-group",
      paramLabel = "GROUP",
      description = "A group of that user's. May be repeated.")
  List<String> groups = new ArrayList<>();

  @Option(names = "--dry-run", description = "Marks the requests as dry runs.")
  boolean dryRun;

  @Option(names = "--pods", description = "Also tries the pod that each workload would create.")
  boolean pods;

  @Override
  public Integer call() throws IOException {
    var verb = operation != null ? operation : old != null ? Verb.UPDATE : Verb.CREATE;
    if (old != null && verb != Verb.UPDATE) {
      throw new ParameterException(spec.commandLine(), "--old is for an update");
    }
    log.turnOn();
    var manifests = files.readSamples().valid();
    var stored = old == null ? List.<Manifest>of() : files.readOtherSamples(old).valid();
    var module = folder.project().load(spec.commandLine().getErr()).module();
    var tester =
        ModuleTester.of(module)
            .as(user, groupsOfUser())
            .inNamespace(namespace.given().orElse("default"))
            .dryRun(dryRun);
    try {
      tester.start();
    } catch (RuntimeException e) {
      throw new CommandFailure("the module cannot start: " + e);
    }
    var trials = new ArrayList<TryResult>();
    for (var manifest : manifests) {
      var file = manifest.document().file();
      var before = old == null ? manifest.tree() : earlier(manifest, stored);
      trials.add(run(module, tester, file, verb, before, manifest.tree()));
      if (pods && verb != Verb.DELETE) {
        podOf(manifest)
            .ifPresent(pod -> trials.add(run(module, tester, file, Verb.CREATE, pod, pod)));
      }
    }
    report(trials);
    return trials.stream().allMatch(it -> it.outcome().isAllowed())
        ? CommandLine.ExitCode.OK
        : CommandLine.ExitCode.SOFTWARE;
  }

  private static TryResult run(
      CapabilityModule module,
      ModuleTester tester,
      String file,
      Verb verb,
      JsonNode before,
      JsonNode object) {
    var outcome =
        switch (verb) {
          case CREATE -> tester.create(object);
          case UPDATE -> tester.update(before, object);
          case DELETE -> tester.delete(object);
        };
    var watches =
        LeaderTasks.watching(module).stream()
            .filter(it -> !(it.action() instanceof Action.Finalize))
            .map(
                it ->
                    new TryResult.Watch(
                        it.name(),
                        tester.mismatch(it, Operation.valueOf(verb.name()), outcome.object())))
            .toList();
    return new TryResult(
        file, outcome, watches, module.bindings().stream().map(it -> it.rule().type()).toList());
  }

  private void report(List<TryResult> trials) {
    var out = spec.commandLine().getOut();
    if (output.isJson()) {
      out.println(Json.pretty(trials.stream().map(TryResult::json).toList()).strip());
      return;
    }
    trials.forEach(it -> out.println(it.text()));
    long denied = trials.stream().filter(it -> !it.outcome().isAllowed()).count();
    out.println((trials.size() - denied) + " allowed, " + denied + " denied");
  }

  private JsonNode earlier(Manifest manifest, List<Manifest> stored) {
    return stored.stream()
        .filter(
            it ->
                it.toString().equals(manifest.toString())
                    && it.namespace().equals(manifest.namespace()))
        .findFirst()
        .orElseThrow(() -> new CommandFailure(old + " has no " + manifest))
        .tree();
  }

  private static Optional<ObjectNode> podOf(Manifest workload) {
    return PodTemplate.of(workload.tree())
        .filter(it -> !it.path().isEmpty())
        .map(
            template -> {
              var pod = Trees.JSON.createObjectNode().put("apiVersion", "v1").put("kind", "Pod");
              pod.setAll(Trees.of(template.pod()));
              var metadata =
                  pod.withObjectProperty("metadata").put("generateName", workload.name() + "-");
              workload.namespace().ifPresent(it -> metadata.put("namespace", it));
              return pod;
            });
  }

  /**
   * Returns the user's groups, with the one that the API server adds for every authenticated user.
   */
  private String[] groupsOfUser() {
    return Stream.concat(groups.stream(), Stream.of("system:authenticated"))
        .distinct()
        .toArray(String[]::new);
  }
}
