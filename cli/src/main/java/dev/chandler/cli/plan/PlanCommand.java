package dev.chandler.cli.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.chandler.api.PlanRequest;
import dev.chandler.cli.apply.Applier;
import dev.chandler.cli.input.FileOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.core.CommandFailure;
import dev.chandler.operator.command.ClusterOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code chandler plan}. */
@Command(
    name = "plan",
    description =
        "Shows what manifests would do in the cloud, and changes nothing. The operator plans, so you need no cloud key.")
public final class PlanCommand implements Callable<Integer> {
  private static final int HAS_CHANGES = 3;

  @Spec CommandSpec spec;
  @Mixin FileOptions files = new FileOptions();
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin PlanOutput output = new PlanOutput();

  @Option(
      names = "--base",
      paramLabel = "DIR",
      description =
          "The manifests as they were. Objects that are only there are planned as deleted.")
  @Nullable Path base;

  @Option(names = "--exit-code", description = "Exits 3 if anything would change.")
  boolean exitCode;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "10m",
      description = "How long to wait. Default: ${DEFAULT-VALUE}.")
  Duration timeout;

  @Override
  public Integer call() {
    var plan = output.show(this::plan, spec.commandLine());
    if (plan.hasErrors()) {
      throw new CommandFailure("some objects could not be planned");
    }
    return exitCode && plan.hasChanges() ? HAS_CHANGES : CommandLine.ExitCode.OK;
  }

  private PlanReport plan() {
    var input = files.readWithoutWarning(namespace);
    var manifests = (base == null ? files.requireSome(input) : input).valid();
    var earlier = files.readBase(base, namespace);
    var before = earlier.named();
    var warnings = new ArrayList<>(FileOptions.warningsOf(input, namespace));

    var results = new TreeMap<String, List<PlanRequest.Result>>();
    try (var client = cluster.connect(namespace.given())) {
      var asker = new PlanClient(client, manifests, timeout);
      new Applier(client, manifests).checkAsPlanned(spec.commandLine().getErr()::println);
      var sources = ChangedSources.of(client, manifests);
      var unplanned = new FileChanges(manifests, before, asker::liveObject);
      warnings.addAll(unplanned.warnings());
      results.put("", Lists.newArrayList(Iterables.concat(sources.settled(), unplanned.results())));
      for (var question : new Proposals(client, manifests, before, sources).questions()) {
        results
            .computeIfAbsent(question.shownIn(), _ -> new ArrayList<>())
            .addAll(asker.ask(question));
      }
    }
    // A comment shows only the first warnings, and must always say that the base has errors.
    warnings.addAll(0, earlier.warnings());
    return PlanReport.of(results).with(warnings);
  }
}
