package dev.chandler.cli.module;

import dev.chandler.cli.module.dist.Image;
import dev.chandler.cli.module.project.Sdk;
import dev.chandler.sdk.deploy.CodeDelivery;
import dev.chandler.sdk.deploy.ModuleArchive;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for making an image. */
final class ImageOptions {
  @Option(
      names = "--base-image",
      paramLabel = "IMAGE",
      description =
          "An image with Java 25 to build on. Default: none; the JVM is copied from this machine.")
  @Nullable String base;

  @Option(
      names = "--insecure-registry",
      description = "Accepts a registry with plain HTTP or any certificate.")
  boolean insecure;

  Image image(String name, Optional<ModuleArchive> code, Sdk sdk) {
    return new Image(name, code, sdk, Optional.ofNullable(base), insecure);
  }

  /** Returns the image that the pods run when the code is delivered in this way. */
  Image image(CodeDelivery shipment, Sdk sdk) {
    return image(
        shipment.image(),
        Optional.of(shipment.code()).filter(_ -> shipment instanceof CodeDelivery.InImage),
        sdk);
  }
}
