package dev.chandler.cli.offline;

import dev.chandler.cli.input.FileOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.OutputOption;
import dev.chandler.core.Json;
import dev.chandler.runtime.text.Printable;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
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

  @Override
  public Integer call() {
    var input = files.read(namespace).strict();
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
                  input.errors())));
      out.flush();
      return input.errors().isEmpty() ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
    }
    int count = input.valid().size();
    out.println(count == 1 ? "1 object is valid" : count + " objects are valid");
    return CommandLine.ExitCode.OK;
  }
}
