package dev.chandler.cli.module.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.deploy.ModuleArchive;
import dev.chandler.sdk.deploy.ModuleNames;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * A policy module's Maven project. The compiled code is cached under {@code target/chandler} until
 * a source changes.
 */
public record Project(Path folder, Sdk sdk) {
  /** A module, and the code that it was loaded from. */
  public record Built(CapabilityModule module, ModuleArchive code) {}

  public static Project at(Path folder) throws IOException {
    if (!Files.isRegularFile(folder.resolve("pom.xml"))) {
      throw new CommandFailure(
          folder + " has no pom.xml. To start a module there: chandler module init " + folder);
    }
    return new Project(folder.toAbsolutePath().normalize(), Sdk.ofThisBuild());
  }

  /** Compiles the project if the cache is out of date, and constructs its policy module. */
  public Built load(PrintWriter progress) throws IOException {
    var code = code(progress);
    var unpacked = Files.createTempDirectory("chandler-module");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(unpacked)));
    try {
      var module = code.load(unpacked);
      var _ = new ModuleNames(module.name());
      return new Built(module, code);
    } catch (IllegalArgumentException | LinkageError e) {
      throw new CommandFailure("the module in " + folder + " cannot be loaded: " + describe(e));
    }
  }

  /** Returns a digest that changes whenever the POM, a main source or the SDK changes. */
  public String fingerprint() throws IOException {
    var sources = folder.resolve("src/main");
    try (var files =
        Files.isDirectory(sources)
            ? Files.walk(sources, FileVisitOption.FOLLOW_LINKS)
            : Stream.<Path>of()) {
      return Json.digest(
          List.of(
              sdk.version(),
              Stream.concat(Stream.of(folder.resolve("pom.xml")), files)
                  .map(Path::toFile)
                  .filter(File::isFile)
                  .map(it -> it + " " + it.length() + " " + it.lastModified())
                  .sorted()
                  .toList()));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private ModuleArchive code(PrintWriter progress) throws IOException {
    var cache = Files.createDirectories(folder.resolve("target/chandler"));
    var stamp = cache.resolve("fingerprint");
    var zip = cache.resolve(ModuleArchive.FILE);
    try (var lock =
        FileChannel.open(
            cache.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      lock.lock();
      var fingerprint = fingerprint();
      if (!Files.exists(zip)
          || !Files.exists(stamp)
          || !Files.readString(stamp).equals(fingerprint)) {
        progress.println("Compiling " + folder);
        Files.deleteIfExists(stamp);
        Files.write(zip, compile(cache).bytes());
        Files.writeString(stamp, fingerprint);
      }
      return new ModuleArchive(Files.readAllBytes(zip));
    }
  }

  private ModuleArchive compile(Path cache) throws IOException {
    // Publish the SDK for projects that depend on the release and have no copy, as the examples do.
    sdk.publish(cache.resolve("repository"), Sdk.release());
    var output = cache.resolve("output.txt");
    if (Files.exists(output)) {
      // Maven never removes a resource that it has copied, so a deleted one would still be shipped.
      var last = Path.of(Files.readString(output).strip());
      if (last.startsWith(folder.resolve("target")) && Files.exists(last)) {
        remove(last);
      }
    }
    Maven.run(
        folder,
        cache.resolve("maven.log"),
        "-Dmaven.repo.local.tail=" + cache.resolve("repository"),
        "-Dmdep.outputFile=" + cache.resolve("classpath.txt"),
        "-DincludeScope=runtime",
        "-Dexpression=project.build.outputDirectory",
        "-Doutput=" + output,
        "compile",
        "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
        "org.apache.maven.plugins:maven-help-plugin:3.5.2:evaluate");
    var libraries =
        Splitter.on(File.pathSeparatorChar)
            .omitEmptyStrings()
            .splitToStream(Files.readString(cache.resolve("classpath.txt"), UTF_8).strip())
            .map(Path::of)
            .filter(it -> !sdk.brings(it))
            .toList();
    return ModuleArchive.pack(
        Files.createDirectories(Path.of(Files.readString(output).strip())), libraries);
  }

  /** Describes a failure, with its place in the module's own code if it came from there. */
  private static String describe(Throwable failure) {
    var cause = Throwables.getRootCause(failure);
    var place =
        Stream.of(cause.getStackTrace())
            .filter(
                it ->
                    !it.getClassName()
                        .matches(
                            "(java|jdk|picocli|com\\.google|io\\.fabric8|dev\\.chandler\\.(sdk|cli))\\..*"))
            .findFirst();
    return place.map(it -> it.getFileName() + ":" + it.getLineNumber() + ": ").orElse("")
        + (cause instanceof IllegalArgumentException ? cause.getMessage() : cause);
  }

  private static void remove(Path tree) {
    try {
      MoreFiles.deleteRecursively(tree, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
