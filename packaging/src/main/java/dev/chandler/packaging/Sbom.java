package dev.chandler.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.cli.module.project.Sdk;
import dev.chandler.cli.options.Checkout;
import dev.chandler.core.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The bill of materials, in CycloneDX. It extends the Maven plugin's list of jars with the package
 * that each other program or library in the image came from.
 */
final class Sbom {
  private final ObjectNode bom;
  private final Set<String> listed = new HashSet<>();

  private Sbom(ObjectNode bom) {
    this.bom = bom;
  }

  static Path write(Path folder) throws IOException {
    var sbom =
        new Sbom((ObjectNode) Json.read(Files.readString(Checkout.file("target/quick/bom.json"))));
    sbom.hashOwnJars();
    var tools = Checkout.tools().toRealPath();
    var pinned = new HashSet<String>();
    for (var file : OperatorImage.foreignFiles().entrySet()) {
      var real = file.getValue().toRealPath();
      if (real.startsWith(tools)) {
        pinned.add(tools.relativize(real).toString());
      } else {
        sbom.addSystemFile(file.getKey(), real);
      }
    }
    for (var record : PackagedFiles.of(tools.resolve("conda-meta"), "").values()) {
      if (record.toString().endsWith(".json")) {
        var conda = Json.read(Files.readString(record));
        if (conda.path("files").valueStream().anyMatch(it -> pinned.contains(it.asText()))) {
          sbom.addConda(conda);
        }
      }
    }
    return Files.writeString(
        folder.resolve("chandler-" + Sdk.release() + ".cdx.json"),
        sbom.bom.toPrettyString() + "\n");
  }

  /**
   * Adds the hashes of Chandler's own jars, since the plugin hashes only the jars that it finds in
   * a repository.
   */
  private void hashOwnJars() throws IOException {
    var shipped = Archive.files().values();
    for (var component : bom.path("components")) {
      var name = component.path("name").asText();
      var jars = Set.of(name + ".jar", name + "-" + Sdk.release() + ".jar");
      var file = shipped.stream().filter(it -> jars.contains(it.toFile().getName())).findFirst();
      if (file.isPresent()) {
        setHash((ObjectNode) component, Checksums.of(file.get()));
      }
    }
  }

  private void addConda(JsonNode conda) {
    var name = conda.path("name").asText();
    var version = conda.path("version").asText();
    var purl =
        "pkg:conda/%s@%s?build=%s&channel=conda-forge&subdir=%s"
            .formatted(name, version, conda.path("build").asText(), conda.path("subdir").asText());
    var component = add("application", name, purl).put("version", version).put("purl", purl);
    if (conda.hasNonNull("sha256")) {
      setHash(component, conda.get("sha256").asText());
    }
    if (conda.hasNonNull("license")) {
      component
          .putArray("licenses")
          .addObject()
          .putObject("license")
          .set("name", conda.get("license"));
    }
  }

  /**
   * Adds a file that was copied from this machine, such as the shell or the C library, and its
   * Debian package, which a scanner needs.
   */
  private void addSystemFile(String inImage, Path file) throws IOException {
    setHash(add("file", inImage, "file:" + inImage), Checksums.of(file));
    // On Debian 12, a file under /usr may be recorded in dpkg without that prefix.
    var owner =
        dpkg("--search", file.toString(), file.toString().replaceFirst("^/usr", ""))
            .flatMap(
                it -> dpkg("--show", "--showformat=${Package} ${Version}", it.split(": ", 2)[0]))
            .map(Splitter.on(' ')::splitToList);
    if (owner.isPresent()) {
      var name = owner.get().getFirst();
      var version = owner.get().getLast();
      var purl =
          "pkg:deb/%s/%s@%s".formatted(distribution(), name, URLEncoder.encode(version, UTF_8));
      if (listed.add(purl)) {
        add("library", name, purl).put("version", version).put("purl", purl);
      }
    }
  }

  private static String distribution() throws IOException {
    return Files.readAllLines(Path.of("/etc/os-release")).stream()
        .filter(it -> it.startsWith("ID="))
        .map(it -> it.substring("ID=".length()).replace("\"", ""))
        .findFirst()
        .orElse("debian");
  }

  /**
   * Runs {@code dpkg-query} and returns the first line of its output, or empty on a system with no
   * dpkg.
   */
  private static Optional<String> dpkg(String... arguments) {
    var builder = new ProcessBuilder("dpkg-query").redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.command().addAll(List.of(arguments));
    builder.environment().put("LC_ALL", "C");
    try (var lines = builder.start().inputReader(UTF_8)) {
      return lines.lines().filter(it -> !it.startsWith("diversion ")).findFirst();
    } catch (IOException notInstalled) {
      return Optional.empty();
    }
  }

  private ObjectNode add(String type, String name, String reference) {
    var root = bom.at("/metadata/component/bom-ref");
    for (var dependent : bom.path("dependencies")) {
      if (dependent.path("ref").equals(root)) {
        ((ObjectNode) dependent).withArrayProperty("dependsOn").add(reference);
      }
    }
    return bom.withArrayProperty("components")
        .addObject()
        .put("type", type)
        .put("bom-ref", reference)
        .put("name", name);
  }

  private static void setHash(ObjectNode component, String sha256) {
    component.putArray("hashes").addObject().put("alg", "SHA-256").put("content", sha256);
  }
}
