package dev.chandler.cli.offline;

import dev.chandler.cli.input.FileOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.OutputOption;
import dev.chandler.core.Json;
import dev.chandler.manifests.files.LimitRule;
import dev.chandler.manifests.names.AbsentName;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.runtime.text.Printable;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code chandler validate}. */
@Command(
    name = "validate",
    description =
        "Checks manifests, with no cluster. Lists every error with its file, line and field.")
public final class ValidateCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin FileOptions files = new FileOptions();
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin OutputOption output = new OutputOption();

  @Option(
      names = "--base",
      paramLabel = "DIR",
      description =
          "The manifests as they were. An object may keep what it had there, even past a limit or a quota.")
  @Nullable Path base;

  @Option(names = "--fail-on-warnings", description = "Exits 1 if there is a warning.")
  boolean failOnWarnings;

  @Override
  public Integer call() {
    var earlier = files.readBase(base, namespace);
    earlier.warnings().forEach(files::warn);
    var before = earlier.sound();
    var limits = new LimitRule(AllKinds.OFFLINE, namespace.given().orElse(""), before);
    var input = files.readWithoutWarning(namespace, limits).strict();
    var warnings =
        Stream.concat(
                FileOptions.absentNames(input, namespace).stream().map(AbsentName::warning),
                input.warnings().stream())
            .toList();
    warnings.forEach(it -> files.warn(it.toString()));
    boolean fails = !input.errors().isEmpty() || (failOnWarnings && !warnings.isEmpty());
    var out = spec.commandLine().getOut();
    input.notes().forEach(it -> spec.commandLine().getErr().println("note: " + Printable.line(it)));
    if (output.isJson()) {
      out.print(
          Json.pretty(
              Map.of(
                  "valid",
                  input.errors().isEmpty(),
                  "objects",
                  input.manifests().size(),
                  "errors",
                  input.errors(),
                  "warnings",
                  warnings)));
      out.flush();
    } else {
      int count = input.valid().size();
      out.println(count == 1 ? "1 object is valid" : count + " objects are valid");
    }
    return fails ? CommandLine.ExitCode.SOFTWARE : CommandLine.ExitCode.OK;
  }
}
