package dev.chandler.packaging;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.chandler.cli.module.dist.Destination;
import dev.chandler.cli.module.dist.Image;
import dev.chandler.cli.module.project.Sdk;
import dev.chandler.cli.options.Checkout;
import dev.chandler.core.CommandFailure;
import dev.chandler.install.InstallValues;
import dev.chandler.manifests.names.KustomizeConfig;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.log.Logging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/**
 * The {@code ./dev dist} command. It is not a subcommand of {@code chandler}, since it needs a
 * checkout.
 */
@Command(name = "./dev dist", description = "Writes every package.")
public final class Release implements Callable<Integer> {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "Where to write. Default: dist/ in the checkout.")
  Path out = Checkout.file("dist");

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      scope = ScopeType.INHERIT,
      description = "The image's name, in its archive, the chart and Zarf's package.")
  String repository = InstallValues.STOCK_IMAGE;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this.")
  boolean help;

  private Release() {}

  public static void main(String[] args) {
    Logging.silence();
    System.exit(
        new CommandLine(new Release())
            .setExecutionExceptionHandler(
                (failure, command, _) -> {
                  var message =
                      switch (failure) {
                        case CommandFailure e -> e.getMessage();
                        case IOException e -> CommandFailure.describe(e);
                        default -> throw failure;
                      };
                  command.getErr().println("chandler: " + message);
                  return CommandLine.ExitCode.SOFTWARE;
                })
            .execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    var folder = folder();
    var cluster = new ClusterPackages(folder, Image.tagged(repository, Sdk.release()));
    var maven = folder.resolve("maven");
    Sdk.ofThisBuild().publish(maven, Sdk.release());
    SdkJavadoc.publish(maven, Sdk.release());
    var packages =
        List.of(
            cluster.chart(),
            cluster.zarf(),
            Archive.write(folder),
            saveImage(),
            Sbom.write(folder),
            Files.writeString(
                folder.resolve("kustomize-config.yaml"), KustomizeConfig.of(AllKinds.OFFLINE)),
            maven,
            EditorSchemas.write(folder.resolve("schemas")));
    packages.forEach(System.out::println);
    System.out.println(Checksums.write(folder, packages));
    return CommandLine.ExitCode.OK;
  }

  @Command(description = "Writes only the operator's image.")
  void image() throws IOException, InterruptedException {
    System.out.println(saveImage());
  }

  @Command(description = "Pushes the operator's image, with the credentials of docker login.")
  void push(
      @Parameters(paramLabel = "IMAGE", description = "With no tag, it gets the version.")
          String image,
      @Option(
              names = "--insecure-registry",
              description = "Accepts a registry with plain HTTP or any certificate.")
          boolean insecure)
      throws IOException, InterruptedException {
    var destination = new Destination(Image.tagged(image, Sdk.release()), insecure);
    System.out.println(destination.push(OperatorImage.contents()));
  }

  private Path saveImage() throws IOException, InterruptedException {
    var file = folder().resolve("chandler-operator-" + Sdk.release() + ".tar");
    // Write elsewhere and then move, since a node may be reading the previous image.
    var partial = file.resolveSibling(".image.partial");
    new Destination(Image.tagged(repository, Sdk.release()), false)
        .save(OperatorImage.contents(), partial);
    return Files.move(partial, file, ATOMIC_MOVE);
  }

  private Path folder() throws IOException {
    return Files.createDirectories(out.toAbsolutePath().normalize());
  }
}
