package dev.chandler.packaging;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import dev.chandler.cli.options.Checkout;
import dev.chandler.operator.command.ClassWarmup;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;

/**
 * A JVM class archive with the classes that {@link ClassWarmup} loads, already parsed and verified.
 * The operator needs most of them to start, so it admits pods sooner with the archive.
 *
 * <p>The checkout's own archive cannot be reused, since a JVM ignores an archive unless the jars
 * have the same modification times. So this archive is built from copies that have the time of an
 * image's files.
 *
 * @param jar the copy of the operator's jar, beside the copies of its libraries
 */
public record ClassArchive(Path jar, Path file) {
  /**
   * Returns this build's archive. The first call after a build creates it, which takes a few
   * seconds.
   */
  public static ClassArchive ofThisBuild() throws IOException {
    var folder = Checkout.file(".build/image");
    var archive =
        new ClassArchive(folder.resolve("chandler-operator.jar"), folder.resolve("classes.jsa"));
    try (var lock =
            FileChannel.open(Files.createDirectories(folder).resolve("lock"), CREATE, WRITE);
        var _ = lock.lock()) {
      if (!Files.exists(archive.file)) {
        copyJars(folder);
        var scratch = Files.createTempDirectory(folder, "");
        Files.move(archive.train(scratch), archive.file, ATOMIC_MOVE);
        MoreFiles.deleteRecursively(scratch, ALLOW_INSECURE);
      }
    }
    return archive;
  }

  private static void copyJars(Path folder) throws IOException {
    for (var jar : MoreFiles.listFiles(Checkout.file(".build/operator"))) {
      Files.setLastModifiedTime(
          Files.copy(jar, folder.resolve(jar.getFileName()), REPLACE_EXISTING),
          FileTime.from(FileEntriesLayer.DEFAULT_MODIFICATION_TIME));
    }
  }

  private Path train(Path scratch) throws IOException {
    var made = scratch.resolve("classes.jsa");
    var command =
        ImmutableList.<String>builder()
            .add(Checkout.jdk().resolve("bin/java").toString())
            .addAll(OperatorImage.JVM_OPTIONS)
            .add("-XX:ArchiveClassesAtExit=" + made)
            .add("-cp", jar.toString(), ClassWarmup.class.getName(), scratch.toString());
    var builder =
        new ProcessBuilder(command.build()).redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("NO_PROXY", "127.0.0.1");
    var process = builder.start();
    var errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0 || !Files.exists(made)) {
      throw new IOException("The JVM could not archive the operator's classes: " + errors);
    }
    return made;
  }
}
