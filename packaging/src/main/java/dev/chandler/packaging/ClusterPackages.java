package dev.chandler.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.cli.Main;
import dev.chandler.cli.module.project.Sdk;
import dev.chandler.cli.options.Checkout;
import dev.chandler.core.CommandFailure;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The packages that install the operator from the named image: the Helm chart, and the Zarf package
 * of that chart.
 */
record ClusterPackages(Path folder, String image) {
  /** Packs what {@code chandler manifests --chart} writes. */
  Path chart() throws IOException {
    var work = Files.createTempDirectory("chandler-chart");
    try {
      var chart = work.resolve("chandler").toString();
      var cli = Main.commandLine().setOut(new PrintWriter(Writer.nullWriter()));
      if (cli.execute("manifests", "--chart", chart, "--image", image) != 0) {
        throw new CommandFailure("the chart could not be written");
      }
      var helm =
          new ProcessBuilder(
                  Checkout.tools().resolve("bin/helm").toString(),
                  "package",
                  chart,
                  "--destination=" + folder)
              .redirectErrorStream(true)
              .start();
      var output = new String(helm.getInputStream().readAllBytes(), UTF_8);
      if (helm.onExit().join().exitValue() != 0) {
        throw new CommandFailure("helm package failed: " + output.strip());
      }
      return folder.resolve("chandler-" + Sdk.release() + ".tgz");
    } finally {
      MoreFiles.deleteRecursively(work, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  Path zarf() throws IOException {
    return Files.writeString(
        folder.resolve("zarf.yaml"),
        Files.readString(Checkout.file("packaging/zarf.yaml"))
            .replace("@version@", Sdk.release())
            .replace("@image@", image));
  }
}
