package dev.chandler.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/**
 * The process of a component, which outlives the command that started it. A process is identified
 * by its PID together with its start time, so an unrelated process that reuses the PID is never
 * signalled.
 */
record Daemon(Path folder, String name) {
  private static final Duration GRACE = Duration.ofSeconds(30);
  private static final int LOG_LINES = 15;

  /**
   * The index of the start time in {@code /proc/PID/stat}, counted from the field after the
   * command's name.
   */
  private static final int START_TIME_FIELD = 19;

  void start(Component part) throws IOException {
    // setsid gives the process its own session, so that Ctrl-C in the terminal does not reach it.
    var builder =
        new ProcessBuilder(Stream.concat(Stream.of("setsid"), part.command().stream()).toList())
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(file("log").toFile()));
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME",
                folder.toString(),
                "LANG",
                "C.UTF-8",
                "PATH",
                "/usr/bin:/bin",
                "AWS_EC2_METADATA_DISABLED",
                "true"));
    builder.environment().putAll(part.environment());
    long pid = builder.start().pid();
    Files.writeString(file("pid"), pid + "\n");
    Files.write(file("started"), List.of(startTime(pid).orElse("ended"), part.fingerprint()));
  }

  boolean isRunning() {
    return process().isPresent();
  }

  boolean isRunningAs(Component part) {
    return isRunning() && lines(file("started")).contains(part.fingerprint());
  }

  void stop() {
    process()
        .ifPresent(
            process -> {
              process.destroy();
              try {
                awaitExit();
              } catch (ConditionTimeoutException stuck) {
                process.destroyForcibly();
                awaitExit();
              }
            });
  }

  /** Returns the last lines of the component's log, under a heading. */
  String logTail() {
    var lines = lines(file("log"));
    return "The end of "
        + file("log")
        + ":\n"
        + String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()))
            .indent(2)
            .stripTrailing();
  }

  private void awaitExit() {
    Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(20))
        .atMost(GRACE)
        .until(() -> !isRunning());
  }

  private Optional<ProcessHandle> process() {
    return lines(file("pid")).stream()
        .findFirst()
        .map(Long::parseLong)
        .filter(pid -> startTime(pid).filter(lines(file("started"))::contains).isPresent())
        .flatMap(ProcessHandle::of);
  }

  /** Returns the process's start time, or empty if it has ended. A zombie counts as ended. */
  private static Optional<String> startTime(long pid) {
    return lines(Path.of("/proc", Long.toString(pid), "stat")).stream()
        .findFirst()
        .map(stat -> Splitter.on(' ').splitToList(stat.substring(stat.lastIndexOf(')') + 2)))
        .filter(fields -> !fields.getFirst().equals("Z"))
        .map(fields -> fields.get(START_TIME_FIELD));
  }

  private Path file(String extension) {
    return folder.resolve(name + "." + extension);
  }

  private static List<String> lines(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8).lines().toList();
    } catch (IOException absent) {
      return List.of();
    }
  }
}
