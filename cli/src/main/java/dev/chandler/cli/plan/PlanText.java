package dev.chandler.cli.plan;

import dev.chandler.cli.options.ExplainOption;
import dev.chandler.cli.options.Terminal;
import dev.chandler.cli.options.Terminal.Style;
import dev.chandler.core.Impact;
import dev.chandler.runtime.text.Printable;
import java.util.ArrayList;
import java.util.List;

/** Formats a plan for a terminal or a log. Users' text is escaped, and the colours are not. */
record PlanText(PlanReport report, ExplainOption explain, Terminal terminal) {
  String text() {
    var lines = new ArrayList<String>();
    for (var mark : report.topics()) {
      lines.add(terminal.styled(styleOf(List.of(mark)), "What " + mark + ":"));
      report.entries(mark).forEach(it -> lines.add("  " + it));
      lines.add("");
    }
    if (!report.warnings().isEmpty()) {
      lines.add(terminal.styled(Style.BOLD_YELLOW, "Warnings:"));
      report.warnings().forEach(it -> lines.add("  " + Printable.line(it)));
      lines.add("");
    }
    for (var object : report.inReadingOrder()) {
      var heading = object.title() + ": " + object.state();
      lines.add(
          terminal.styled(object.hasError() ? Style.BOLD_RED : Style.BOLD, heading)
              + suffix(object.marks()));
      PlanLine.of(object.result(), explain).forEach(it -> lines.add("  " + styled(it)));
      lines.add("");
    }
    lines.add(report.counts());
    return String.join("\n", lines);
  }

  private String styled(PlanLine line) {
    var text =
        switch (line.sign()) {
          case "+" -> terminal.styled(Style.GREEN, line.signed());
          case "-" -> terminal.styled(Style.RED, line.signed());
          case "~" -> terminal.styled(Style.YELLOW, line.signed());
          default -> line.signed();
        };
    return text + suffix(line.marks());
  }

  private String suffix(List<String> marks) {
    return marks.isEmpty() ? "" : terminal.styled(styleOf(marks), Marks.suffix(marks));
  }

  private static Style styleOf(List<String> marks) {
    return marks.contains(Impact.LOSES_DATA.mark()) ? Style.BOLD_RED : Style.BOLD_YELLOW;
  }
}
