package dev.chandler.cli.importers;

import dev.chandler.api.CloudSpec;
import dev.chandler.api.ImportRequest;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.RequestClient;
import dev.chandler.importers.kinds.Translators;
import dev.chandler.importers.live.LiveImport;
import dev.chandler.operator.command.ClusterOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler import aws}. */
@Command(
    name = "aws",
    description =
        "Prints manifests that adopt live resources, by name or by tag. The operator reads them, so you need no AWS credentials. It reads only what the namespace may adopt.")
final class AwsCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin ImportOutput output = new ImportOutput();

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "KIND",
      description =
          "bucket, queue, topic, identity, database, cache, kafkacluster, or a built-in Recipe. Default, with --tag: all.")
  @Nullable String kind;

  @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The name in AWS.")
  @Nullable String name;

  @Option(
      names = "--tag",
      paramLabel = "KEY=VALUE",
      description = "Imports all that has this tag. If it is repeated, a resource needs each tag.")
  Map<String, String> tags = new TreeMap<>();

  @Option(
      names = "--account",
      paramLabel = "NAME",
      defaultValue = CloudSpec.DEFAULT_ACCOUNT,
      description = "The Account to read in. Default: ${DEFAULT-VALUE}.")
  String account;

  @Option(names = "--region", paramLabel = "REGION", description = "Default: the Account's.")
  @Nullable String region;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "10m",
      description =
          "How long to wait for each of the operator's answers. Default: ${DEFAULT-VALUE}.")
  Duration timeout;

  @Override
  public Integer call() throws IOException {
    if ((name == null) == tags.isEmpty()) {
      throw new ParameterException(spec.commandLine(), "give either KIND NAME, or --tag KEY=VALUE");
    }
    if (name != null && !name.matches(ImportRequest.NAME)) {
      throw new ParameterException(
          spec.commandLine(), "NAME is the resource's name, and not its ARN, its URL or a pattern");
    }
    var request = new ImportRequest.Spec(account, region, kind, name, tags, null);
    try (var client = cluster.connect(namespace.given())) {
      var text =
          new LiveImport(
                  client.getNamespace(),
                  request,
                  it ->
                      new RequestClient(client, client.getNamespace(), timeout)
                          .ask(new ImportRequest(), it))
              .run(Translators.ALL);
      output.write(text, spec.commandLine());
      return text.further().isEmpty() ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
    }
  }
}
