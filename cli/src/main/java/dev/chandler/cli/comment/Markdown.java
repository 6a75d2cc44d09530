package dev.chandler.cli.comment;

import static java.util.stream.Collectors.joining;

import dev.chandler.runtime.text.Printable;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Quotes users' text in Markdown, so that it cannot format, link, mention anyone, or give a
 * command.
 */
public final class Markdown {
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private Markdown() {}

  public static String code(String text) {
    var ticks = "`".repeat(longestRun(text) + 1);
    var gap = ticks.length() > 1 ? " " : "";
    return ticks + gap + Printable.line(text) + gap + ticks;
  }

  /**
   * A block that no line can close. GitLab looks for quick actions and quotes at the start of a
   * line without always seeing the block, so a line that starts with anything but a diff's sign is
   * indented.
   */
  public static String block(String language, List<String> lines) {
    var body =
        lines.stream()
            .map(Printable::line)
            .map(it -> it.matches("(?s)([-+~]? .*)?") ? it : "  " + it)
            .collect(joining("\n"));
    var fence = "`".repeat(Math.max(3, longestRun(body) + 1));
    return fence + language + "\n" + body + "\n" + fence + "\n";
  }

  private static int longestRun(String text) {
    return BACKTICKS.matcher(text).results().mapToInt(it -> it.group().length()).max().orElse(0);
  }
}
