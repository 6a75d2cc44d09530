package dev.chandler.cli.options;

import dev.chandler.runtime.text.Printable;
import java.io.PrintWriter;

/**
 * What every command prints through, so that no text of a user's reaches the terminal as a control
 * sequence.
 */
public final class EscapingWriter extends PrintWriter {
  private final PrintWriter raw;

  private EscapingWriter(PrintWriter raw) {
    super(raw, true);
    this.raw = raw;
  }

  public static PrintWriter over(PrintWriter out) {
    return new EscapingWriter(raw(out));
  }

  /** For Chandler's own colours and redrawing. The caller escapes whatever else it prints there. */
  public static PrintWriter raw(PrintWriter out) {
    return out instanceof EscapingWriter escaping ? escaping.raw : out;
  }

  @Override
  public void write(String text, int offset, int length) {
    raw.write(Printable.text(text.substring(offset, offset + length)));
  }

  @Override
  public void write(char[] text, int offset, int length) {
    write(new String(text, offset, length));
  }

  @Override
  public void write(int character) {
    write(String.valueOf((char) character));
  }
}
