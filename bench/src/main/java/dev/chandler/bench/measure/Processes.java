package dev.chandler.bench.measure;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Some processes with all their descendants, as {@code /proc} accounts for them. */
public final class Processes {
  /** Linux reports CPU time in hundredths of a second, whatever its own tick. */
  private static final double TICKS = 100;

  /**
   * The index of utime in {@code /proc/PID/stat}, counted from the field after the command's name.
   */
  private static final int OWN_TIME = 11;

  private static final int REAPED_TIME = 13;

  private final Supplier<Stream<ProcessHandle>> roots;

  /** Whether this process is the one that reaps the roots, and so inherits their CPU time. */
  private final boolean reapedHere;

  private Processes(Supplier<Stream<ProcessHandle>> roots, boolean reapedHere) {
    this.roots = roots;
    this.reapedHere = reapedHere;
  }

  public static Processes of(List<ProcessHandle> roots) {
    return new Processes(roots::stream, false);
  }

  /** Returns the child processes that this process starts after this call. */
  public static Processes startedFromNowOn() {
    var earlier = ProcessHandle.current().children().collect(toSet());
    return new Processes(
        () -> ProcessHandle.current().children().filter(it -> !earlier.contains(it)), true);
  }

  /**
   * Returns a running total of CPU time, including descendants that have exited. Only the
   * difference between two readings is meaningful.
   */
  double cpuSeconds() {
    long ticks = all().mapToLong(it -> ticks(it, OWN_TIME) + ticks(it, REAPED_TIME)).sum();
    return (ticks + (reapedHere ? ticks(ProcessHandle.current(), REAPED_TIME) : 0)) / TICKS;
  }

  /**
   * Returns the processes' resident memory, excluding mapped files, which the kernel can reclaim.
   */
  public long anonymousKibibytes() {
    return all()
        .flatMap(it -> read(it, "status").lines())
        .filter(it -> it.startsWith("RssAnon:"))
        .mapToLong(it -> Long.parseLong(CharMatcher.inRange('0', '9').retainFrom(it)))
        .sum();
  }

  private Stream<ProcessHandle> all() {
    return roots.get().flatMap(it -> Stream.concat(Stream.of(it), it.descendants()));
  }

  /** Returns the sum of the user time in this field and the system time in the next. */
  private static long ticks(ProcessHandle process, int field) {
    var stat = read(process, "stat");
    return Splitter.on(' ')
        .omitEmptyStrings()
        .splitToStream(stat.substring(stat.lastIndexOf(')') + 1))
        .skip(field)
        .limit(2)
        .mapToLong(Long::parseLong)
        .sum();
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), file));
    } catch (IOException ended) {
      return "";
    }
  }
}
