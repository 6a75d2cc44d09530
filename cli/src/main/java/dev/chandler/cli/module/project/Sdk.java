package dev.chandler.cli.module.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.chandler.cli.options.Checkout;
import dev.chandler.sdk.Capability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The SDK that this CLI was built with, and its libraries.
 *
 * @param checksum distinguishes builds of the same release, which Maven and a kubelet would
 *     otherwise confuse in their caches
 */
public record Sdk(Path folder, List<Library> libraries, String checksum) {
  private static final String JAR = "chandler-sdk.jar";
  private static final String OWN_GROUP = "dev.chandler";

  /** A jar that the SDK runs with. */
  public record Library(String group, String artifact, String version, String scope) {
    private boolean isOwn() {
      return group.equals(OWN_GROUP);
    }

    private String jar() {
      return artifact + "-" + version + ".jar";
    }

    /**
     * Returns the POM dependency. Chandler's own libraries are published beside the SDK, under the
     * SDK's version.
     */
    String asDependency(String sdkVersion) {
      return """
          <dependency>
            <groupId>%s</groupId>
            <artifactId>%s</artifactId>
            <version>%s</version>
            <scope>%s</scope>
            <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
          </dependency>
      """
          .formatted(group, artifact, isOwn() ? sdkVersion : version, scope);
    }
  }

  public static Sdk ofThisBuild() throws IOException {
    var folder = Checkout.file(".build/sdk");
    // Maven lists them as "group:artifact:jar:version:scope", with remarks after a space.
    var libraries =
        Files.readAllLines(folder.resolve("dependencies.txt")).stream()
            .map(line -> Splitter.on(':').splitToList(line.strip().replaceAll("[\\s\\e].*", "")))
            .filter(parts -> parts.size() == 5)
            .map(parts -> new Library(parts.get(0), parts.get(1), parts.get(3), parts.get(4)))
            .toList();
    var checksum =
        Hashing.sha256()
            .newHasher()
            .putBytes(Files.readAllBytes(folder.resolve(JAR)))
            .putString(libraries.toString(), UTF_8);
    for (var library : Iterables.filter(libraries, Library::isOwn)) {
      checksum.putBytes(Files.readAllBytes(folder.resolve(library.jar())));
    }
    return new Sdk(folder, libraries, checksum.hash().toString().substring(0, 8));
  }

  /** Returns the release, as {@code chandler --version} prints it. */
  public static String release() {
    return requireNonNullElse(Capability.class.getPackage().getImplementationVersion(), "0.0.0");
  }

  public String version() {
    return release() + "-" + checksum;
  }

  /** Returns the SDK's jar and the jars of its libraries. */
  public List<Path> jars() throws IOException {
    try (var files = Files.list(folder)) {
      return files.filter(it -> it.toString().endsWith(".jar")).sorted().toList();
    }
  }

  /**
   * Whether a jar in a Maven repository is some version of the SDK, or of a library that the SDK
   * provides.
   */
  boolean brings(Path jar) {
    var path = jar.toString();
    return path.contains("/dev/chandler/chandler-sdk/")
        || libraries.stream()
            .anyMatch(
                it ->
                    path.contains("/" + it.group().replace('.', '/') + "/" + it.artifact() + "/"));
  }

  /**
   * Writes the SDK into a Maven repository, with a POM that pins exactly the libraries that it runs
   * with.
   */
  public void publish(Path repository, String version) throws IOException {
    var dependencies = libraries.stream().map(it -> it.asDependency(version)).collect(joining());
    publish(repository, "chandler-sdk", version, folder.resolve(JAR), dependencies);
    attach(repository, version, "sources", folder.resolve("sources.zip"));
    for (var library : Iterables.filter(libraries, Library::isOwn)) {
      publish(repository, library.artifact(), version, folder.resolve(library.jar()), "");
    }
  }

  /** Adds a jar with a classifier, such as {@code javadoc}, to an SDK that has been published. */
  public static void attach(Path repository, String version, String classifier, Path jar)
      throws IOException {
    write(
        repository.resolve("dev/chandler/chandler-sdk").resolve(version),
        "chandler-sdk-" + version + "-" + classifier + ".jar",
        Files.readAllBytes(jar));
  }

  /** Writes one jar and its POM. */
  private static void publish(
      Path repository, String artifact, String version, Path jar, String dependencies)
      throws IOException {
    var home =
        Files.createDirectories(
            repository.resolve("dev/chandler").resolve(artifact).resolve(version));
    var pom =
        """
        <project xmlns="http://maven.apache.org/POM/4.0.0">
          <modelVersion>4.0.0</modelVersion>
          <groupId>dev.chandler</groupId>
          <artifactId>%s</artifactId>
          <version>%s</version>
          <dependencies>
        %s  </dependencies>
        </project>
        """
            .formatted(artifact, version, dependencies);
    write(home, artifact + "-" + version + ".pom", pom.getBytes(UTF_8));
    write(home, artifact + "-" + version + ".jar", Files.readAllBytes(jar));
  }

  @SuppressWarnings("deprecation") // SHA-1 is what Maven looks for.
  private static void write(Path home, String name, byte[] content) throws IOException {
    Files.write(home.resolve(name), content);
    Files.writeString(home.resolve(name + ".sha1"), Hashing.sha1().hashBytes(content).toString());
  }
}
