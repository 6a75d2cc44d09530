package dev.chandler.cli.module;

import dev.chandler.cli.module.dist.Image;
import dev.chandler.cli.module.project.Sdk;
import dev.chandler.sdk.deploy.CodeDelivery;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code chandler module runtime}. */
@Command(
    name = "runtime",
    description = "Makes the stock image, on which modules that ship in a Secret run.")
final class RuntimeCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ImageOptions building = new ImageOptions();

  @Option(names = "--push", paramLabel = "IMAGE", description = "Pushes it there.")
  @Nullable String repository;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Writes it as an OCI archive, to load onto nodes.")
  @Nullable Path file;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (repository == null && file == null) {
      throw new ParameterException(spec.commandLine(), "say where to: --push IMAGE or --out FILE");
    }
    var sdk = Sdk.ofThisBuild();
    var name =
        Image.tagged(repository != null ? repository : CodeDelivery.STOCK_IMAGE, sdk.version());
    var image = building.image(name, Optional.empty(), sdk);
    if (file != null) {
      image.save(file);
      spec.commandLine().getOut().println(file + "  " + name);
    }
    if (repository != null) {
      spec.commandLine().getOut().println("Pushed " + image.push());
    }
    return CommandLine.ExitCode.OK;
  }
}
