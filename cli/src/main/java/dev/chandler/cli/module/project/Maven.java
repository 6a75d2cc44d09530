package dev.chandler.cli.module.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.chandler.cli.options.Checkout;
import dev.chandler.core.CommandFailure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The only class that runs Maven. It uses the pinned Maven on the pinned JDK. */
final class Maven {
  private static final String TRUST = "javax.net.ssl.trustStore";

  private Maven() {}

  /**
   * Runs Maven in a project.
   *
   * @throws CommandFailure with the compiler's errors
   */
  static void run(Path project, Path log, String... arguments) throws IOException {
    var command =
        Stream.concat(
            Stream.of(
                Checkout.tools().resolve("bin/mvn").toString(),
                "--batch-mode",
                "--quiet",
                "-Dstyle.color=never"),
            Stream.of(arguments));
    var builder =
        new ProcessBuilder(command.toList())
            .directory(project.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    var options =
        "-XX:TieredStopAtLevel=1"
            + Optional.ofNullable(System.getProperty(TRUST))
                .map(it -> " -D" + TRUST + "=" + it)
                .orElse("");
    builder.environment().put("JAVA_HOME", Checkout.jdk().toString());
    builder.environment().merge("MAVEN_OPTS", options, (theirs, ours) -> ours + " " + theirs);
    if (builder.start().onExit().join().exitValue() != 0) {
      throw new CommandFailure(project + " does not compile\n" + errors(log));
    }
  }

  /**
   * Extracts the errors from Maven's log, which has each error twice and then advice on Maven's
   * flags.
   */
  private static String errors(Path log) throws IOException {
    return new String(Files.readAllBytes(log), UTF_8)
        .lines()
        .map(
            line ->
                line.replaceAll("\\e\\[[0-9;]*m", "")
                    .replaceFirst("^\\[(ERROR|FATAL)] ?", "")
                    .strip())
        .takeWhile(line -> !line.startsWith("To see the full stack trace"))
        .filter(
            line ->
                !line.matches(
                    "|-> \\[Help 1]|COMPILATION ERROR :|WARNING: .*|Failed to execute goal .*Compilation failure.*"))
        .distinct()
        .collect(joining("\n"));
  }
}
