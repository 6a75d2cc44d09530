package dev.chandler.cli.importers;

import dev.chandler.api.AccountSpec;
import dev.chandler.cli.input.FileOptions;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Target;
import dev.chandler.importers.kinds.Translators;
import dev.chandler.importers.terraform.Selection;
import dev.chandler.importers.terraform.State;
import dev.chandler.importers.terraform.StateReader;
import dev.chandler.importers.terraform.TerraformImport;
import dev.chandler.manifests.files.Manifest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler import terraform}. */
@Command(
    name = "terraform",
    description =
        "Prints manifests that adopt the resources in a state of Terraform or OpenTofu, what releases them from there, and what stays behind. It reads only files.")
final class TerraformCommand implements Callable<Integer> {

  @Spec CommandSpec spec;
  @Mixin ImportOutput output = new ImportOutput();
  @Mixin ModuleOptions modules = new ModuleOptions();

  @Parameters(
      arity = "1..*",
      paramLabel = "STATE",
      description = "A state file, the output of show -json, or - for standard input.")
  List<Path> paths;

  @Option(
      names = {"-n", "--namespace"},
      required = true,
      paramLabel = "NAME",
      description = "The namespace of the objects.")
  String namespace;

  @Option(
      names = "--account",
      paramLabel = "[ID=]NAME",
      description =
          "The Account to use, or the one for the AWS account with this id. Default: the one in --account-file, or else default. May be repeated.")
  List<String> accounts = new ArrayList<>();

  @Option(
      names = "--account-file",
      paramLabel = "FILE",
      description =
          "The Account's manifest, from which the import learns its prefix and its permissions boundary. May be repeated.")
  List<Path> accountFiles = new ArrayList<>();

  @Option(
      names = "--only",
      paramLabel = "ADDRESS",
      description =
          "Takes only this resource, block or module, with its satellites. * stands for any text. May be repeated.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--except",
      paramLabel = "ADDRESS",
      description = "Leaves this resource, block or module behind. May be repeated.")
  List<String> except = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    var target = Target.of(namespace, accounts, knownAccounts());
    var states = new ArrayList<State>();
    for (var path : new LinkedHashSet<>(paths)) {
      states.add(
          path.toString().equals("-")
              ? StateReader.read("standard input", System.in)
              : StateReader.read(path));
    }
    var text =
        new TerraformImport(states, new Selection(only, except), target)
            .run(modules.before(Translators.ALL, states, spec.commandLine()));
    output.write(text, spec.commandLine());
    return CommandLine.ExitCode.OK;
  }

  private static boolean isAccount(Manifest manifest) {
    return manifest.kind().equals("Account");
  }

  private Map<String, AccountSpec> knownAccounts() {
    var known = new TreeMap<String, AccountSpec>();
    for (var file : accountFiles) {
      var read = FileOptions.READER.read(List.of(file), false, Optional.empty());
      if (!read.manifests().isEmpty()
          && read.manifests().stream().noneMatch(TerraformCommand::isAccount)) {
        throw new CommandFailure(
            "--account-file: "
                + file
                + " has no Account. Get it with kubectl get account NAME -o yaml");
      }
      read.valid().stream()
          .filter(TerraformCommand::isAccount)
          .forEach(it -> known.put(it.name(), Json.convert(it.writtenSpec(), AccountSpec.class)));
    }
    return known;
  }
}
