package dev.chandler.bench;

import dev.chandler.cli.options.Checkout;
import dev.chandler.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** {@code ./dev bench NAME}. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
    if (!List.of(args).equals(List.of("engine"))) {
      System.err.println("Usage: ./dev bench engine");
      System.exit(2);
    }
    var sandbox = new Sandbox(Files.createTempDirectory("chandler-bench"), Checkout.tools());
    try {
      var up =
          new ProcessBuilder(
              Checkout.file("chandler").toString(), "sandbox", "up", "--real-waits", "--quiet");
      up.environment().put("CHANDLER_SANDBOX", sandbox.folder().toString());
      if (up.inheritIO().start().waitFor() != 0) {
        throw new IOException("The sandbox did not start");
      }
      new EngineBenchmark(sandbox).run();
    } finally {
      sandbox.down();
      sandbox.purge();
    }
    System.exit(0);
  }
}
