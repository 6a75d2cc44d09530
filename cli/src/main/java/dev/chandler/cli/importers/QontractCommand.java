package dev.chandler.cli.importers;

import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.importers.qontract.ImportOptions;
import dev.chandler.importers.qontract.Migration;
import dev.chandler.importers.qontract.MigrationText;
import dev.chandler.importers.qontract.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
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

/** {@code chandler import qontract}. */
@Command(
    name = "qontract",
    description =
        "Prints manifests that adopt the AWS resources of an app-interface tree, and lists what they cannot carry over. It reads only files.")
final class QontractCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin NamespaceOption namespace = new NamespaceOption();

  @Parameters(
      paramLabel = "DIR",
      description = "The folder that holds data and resources, or a plain folder of their files.")
  Path folder;

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description = "Takes only this cluster's namespaces.")
  @Nullable String cluster;

  @Option(
      names = "--account",
      paramLabel = "OLD=NEW",
      description =
          "The Account to use for an AWS account of the tree. Default: one of the same name. May be repeated.")
  Map<String, String> accounts = new LinkedHashMap<>();

  @Option(
      names = "--accept-changes",
      description =
          "Also moves entries that adoption would change in a way that can break their users.")
  boolean acceptChanges;

  @Option(
      names = "--state-rm",
      description = "Prints only the state rm commands, as a shell script.")
  boolean stateRm;

  @Override
  public Integer call() throws IOException {
    var migration =
        Migration.of(
            Tree.at(folder),
            new ImportOptions(
                Optional.ofNullable(cluster), namespace.given(), accounts, acceptChanges));
    var printout = new MigrationText(migration);
    var out = spec.commandLine().getOut();
    out.print(stateRm ? printout.script() : printout.manifests());
    out.flush();
    printout.report().forEach(spec.commandLine().getErr()::println);
    return migration.errors() == 0 ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }
}
