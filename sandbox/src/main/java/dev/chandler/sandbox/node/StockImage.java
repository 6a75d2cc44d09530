package dev.chandler.sandbox.node;

import dev.chandler.sdk.deploy.CodeDelivery;
import dev.chandler.sdk.run.ModuleMain;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The images whose entry points the node can start as local processes. */
enum StockImage {
  MODULE(CodeDelivery.STOCK_IMAGE),
  OPERATOR("localhost/chandler/operator");

  private final String repository;

  StockImage(String repository) {
    this.repository = repository;
  }

  static Optional<StockImage> of(Pod pod) {
    var image = pod.getSpec().getContainers().getFirst().getImage();
    return Stream.of(values()).filter(it -> image.startsWith(it.repository + ":")).findFirst();
  }

  /** Returns the arguments for {@code java} that match the image's entry point. */
  List<String> entryPoint() {
    return switch (this) {
      case MODULE ->
          List.of(
              "-cp",
              Path.of(System.getProperty("chandler.checkout"), ".build", "sdk", "*").toString(),
              ModuleMain.class.getName());
      case OPERATOR ->
          List.of(
              "--enable-native-access=ALL-UNNAMED",
              "--sun-misc-unsafe-memory-access=allow",
              "-Dchandler.tools=" + System.getProperty("chandler.tools"),
              "-jar",
              Path.of(
                      System.getProperty("chandler.checkout"),
                      ".build",
                      "operator",
                      "chandler-operator.jar")
                  .toString());
    };
  }
}
