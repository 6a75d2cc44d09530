package dev.chandler.cli.options;

import dev.chandler.runtime.text.Printable;
import java.io.PrintWriter;

/**
 * The writer that every command prints through. It escapes control characters, so that
 * user-supplied text cannot send control sequences to the terminal.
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

  /**
   * Returns the underlying writer, for Chandler's own colours and redrawing. The caller must escape
   * any other text that it prints there.
   */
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
