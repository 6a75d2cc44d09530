package dev.chandler.cli.importers;

import picocli.CommandLine.Command;

/** {@code chandler import}. */
@Command(
    name = "import",
    description = "Prints manifests that take over what another tool manages.",
    subcommands = {TerraformCommand.class, AwsCommand.class, QontractCommand.class})
public final class ImportCommand {}
