package dev.chandler.cli.options;

import java.io.Console;
import java.util.Map;
import java.util.Optional;

/**
 * What the standard output can show.
 *
 * @param isInteractive whether it is a terminal that understands control sequences
 */
public record Terminal(boolean isInteractive, boolean hasColour) {
  /** A way to show text, by its code in a control sequence. */
  public enum Style {
    BOLD("1"),
    RED("31"),
    GREEN("32"),
    YELLOW("33"),
    BOLD_RED("1;31"),
    BOLD_YELLOW("1;33");

    private final String code;

    Style(String code) {
      this.code = code;
    }
  }

  public static Terminal ofThisProcess() {
    return of(
        Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent(),
        System.getenv());
  }

  public static Terminal of(boolean isTerminal, Map<String, String> environment) {
    var isInteractive = isTerminal && !"dumb".equals(environment.get("TERM"));
    return new Terminal(
        isInteractive, isInteractive && environment.getOrDefault("NO_COLOR", "").isEmpty());
  }

  /** Styles text that has been escaped, for {@link EscapingWriter#raw}. */
  public String styled(Style style, String text) {
    return hasColour ? "\033[" + style.code + "m" + text + "\033[0m" : text;
  }
}
