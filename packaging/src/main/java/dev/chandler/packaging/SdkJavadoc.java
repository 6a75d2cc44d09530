package dev.chandler.packaging;

import com.google.common.io.MoreFiles;
import dev.chandler.cli.module.project.Sdk;
import dev.chandler.cli.options.Checkout;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/**
 * The Javadoc of the SDK's public classes. Whatever only Chandler's runtime uses is in another
 * package, or is marked {@code @hidden}.
 */
final class SdkJavadoc {
  private SdkJavadoc() {}

  /** Writes the HTML pages into a folder. */
  static void write(Path folder) throws IOException {
    run(
        "javadoc",
        "-quiet",
        "-notimestamp",
        "-Xdoclint:none",
        "--no-fonts",
        "-windowtitle",
        "Chandler SDK",
        "-d",
        folder.toString(),
        "--class-path",
        System.getProperty("java.class.path"),
        "--source-path",
        Checkout.file("sdk/src/main/java").toString(),
        "dev.chandler.sdk",
        "dev.chandler.sdk.testkit");
  }

  /** Adds the Javadoc jar to a Maven repository that has the SDK. */
  static void publish(Path repository, String version) throws IOException {
    var scratch = Files.createTempDirectory("chandler-javadoc");
    try {
      write(scratch.resolve("pages"));
      var jar = scratch.resolve("javadoc.jar");
      run(
          "jar",
          "--create",
          "--no-manifest",
          "--date=2026-01-01T00:00:00Z",
          "--file=" + jar,
          "-C",
          scratch.resolve("pages").toString(),
          ".");
      Sdk.attach(repository, version, "javadoc", jar);
    } finally {
      MoreFiles.deleteRecursively(scratch);
    }
  }

  private static void run(String tool, String... arguments) throws IOException {
    var output = new StringWriter();
    var writer = new PrintWriter(output);
    if (ToolProvider.findFirst(tool).orElseThrow().run(writer, writer, arguments) != 0) {
      throw new IOException(tool + " failed: " + output);
    }
  }
}
