package dev.chandler.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * Standard error for a process that logs. Loggers print each event with one call, and this stream
 * escapes the text so that the event stays on one line.
 */
public final class LogStream extends PrintStream {
  LogStream(OutputStream out) {
    super(out, true, UTF_8);
  }

  /** Replaces {@code System.err} with a LogStream. */
  public static void install() {
    System.setErr(new LogStream(System.err));
  }

  @Override
  public void print(@Nullable String text) {
    super.print(Printable.text(String.valueOf(text)));
  }

  @Override
  public void println(@Nullable String line) {
    super.println(Printable.line(String.valueOf(line)));
  }

  @Override
  public void println(@Nullable Object line) {
    println(String.valueOf(line));
  }
}
