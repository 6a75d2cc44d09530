package dev.chandler.cli.module.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.chandler.core.CommandFailure;
import dev.chandler.sdk.CapabilityModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes a new module's project, which carries the SDK in {@code sdk/} and so builds anywhere. */
public record Scaffold(Path folder, Sdk sdk) {
  private static final Pattern VERSION =
      Pattern.compile("(?<=<chandler\\.version>)[^<]*(?=</chandler\\.version>)");

  /** Writes the project. If any of its files already exists, this fails and writes nothing. */
  public void write(String name, String javaPackage) throws IOException {
    var sources = "/java/" + javaPackage.replace('.', '/') + "/";
    var files =
        Map.of(
            "pom.xml",
            template("pom.xml"),
            "README.md",
            template("README.md"),
            ".gitignore",
            "/target/\n/dist/\n",
            "samples/pod.yaml",
            template("pod.yaml"),
            "src/main" + sources + "Policies.java",
            template("Policies.java.txt"),
            "src/main" + sources + "TeamLabels.java",
            template("TeamLabels.java.txt"),
            "src/test" + sources + "TeamLabelsTest.java",
            template("TeamLabelsTest.java.txt"),
            "src/main/resources/META-INF/services/" + CapabilityModule.class.getName(),
            "@package@.Policies\n");
    var taken =
        files.keySet().stream().filter(it -> Files.exists(folder.resolve(it))).sorted().toList();
    if (!taken.isEmpty()) {
      throw new CommandFailure(
          folder + " already has " + String.join(", ", taken) + "; nothing was written");
    }
    for (var file : files.entrySet()) {
      var path = folder.resolve(file.getKey());
      MoreFiles.createParentDirectories(path);
      Files.writeString(
          path,
          file.getValue()
              .replace("@name@", name)
              .replace("@package@", javaPackage)
              .replace("@sdk@", sdk.version()));
    }
    sdk.publish(folder.resolve("sdk"), sdk.version());
  }

  /** Replaces the project's copy of the SDK with this one. */
  public void update() throws IOException {
    var pom = folder.resolve("pom.xml");
    // ISO 8859-1 maps each byte to one character, so the rest is written back unchanged.
    var version = VERSION.matcher(Files.readString(pom, ISO_8859_1));
    if (!version.find()) {
      throw new CommandFailure(
          pom + " has no <chandler.version> property, so its SDK is not one that init put there");
    }
    var old = folder.resolve("sdk/dev/chandler");
    if (Files.exists(old)) {
      MoreFiles.deleteRecursively(old, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    sdk.publish(folder.resolve("sdk"), sdk.version());
    Files.writeString(pom, version.replaceFirst(sdk.version()), ISO_8859_1);
  }

  private static String template(String name) throws IOException {
    return Resources.toString(
        Resources.getResource(Scaffold.class, "/module/project/" + name), UTF_8);
  }
}
