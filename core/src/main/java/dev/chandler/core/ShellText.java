package dev.chandler.core;

/** Text for the user to paste into a POSIX shell. */
public final class ShellText {
  private ShellText() {}

  public static String quoted(String word) {
    return word.matches("[\\w./:@%+=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
