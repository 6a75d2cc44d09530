package dev.chandler.cli.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.chandler.cli.comment.Markdown;
import dev.chandler.cli.options.ExplainOption;
import dev.chandler.runtime.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Formats a plan for a pull request. What needs no attention is folded away. */
record PlanMarkdown(PlanReport report, ExplainOption explain) {
  private static final int ALL = Integer.MAX_VALUE;
  private static final int LONGEST_CUT_LINE = 500;
  private static final int MOST_WARNINGS_IN_A_COMMENT = 20;

  /**
   * How much of the plan is shown.
   *
   * @param lines the most lines of each object, and of each mark in the summary
   */
  private record Extent(int objects, int lines) {}

  String whole() {
    return "### Chandler plan\n\n" + text(new Extent(ALL, ALL), report.warnings());
  }

  /**
   * As much of the plan as fits, with no heading. The routine objects go first, then the ends of
   * the others, and then those, from the least grave.
   */
  String within(int bytes) {
    int grave = (int) report.objects().stream().filter(PlannedObject::needsAttention).count();
    var warnings = firstWarnings();
    return Stream.of(
            fewer(report.objects().size(), grave).map(it -> new Extent(it, ALL)),
            Stream.of(new Extent(grave, 200), new Extent(grave, 50)),
            fewer(grave, 0).map(it -> new Extent(it, 15)))
        .flatMap(it -> it)
        .map(it -> text(it, warnings))
        .filter(it -> it.getBytes(UTF_8).length <= bytes)
        .findFirst()
        .orElseGet(() -> text(new Extent(0, 0), warnings));
  }

  /** Warnings must not crowd the changes out of a comment. */
  private List<String> firstWarnings() {
    int more = report.warnings().size() - MOST_WARNINGS_IN_A_COMMENT;
    return Stream.concat(
            report.warnings().stream()
                .limit(MOST_WARNINGS_IN_A_COMMENT)
                .map(it -> Ascii.truncate(Printable.line(it), LONGEST_CUT_LINE, "...")),
            Stream.of("and " + more + " more in the job's log").filter(_ -> more > 0))
        .toList();
  }

  private static Stream<Integer> fewer(int from, int to) {
    return Stream.concat(Stream.iterate(from, it -> it > to, it -> it * 9 / 10), Stream.of(to));
  }

  private String text(Extent extent, List<String> warnings) {
    var parts = new ArrayList<String>();
    parts.add(report.counts() + "\n");
    var all = report.inReadingOrder();
    var shown = all.stream().limit(extent.objects()).toList();
    if (shown.size() < all.size() || extent.lines() != ALL) {
      parts.add(
          "**This plan is too long for a comment, and shows %d of its %d objects. The job's log has all of it.**\n"
              .formatted(shown.size(), all.size()));
    }
    report.topics().forEach(it -> parts.add(summary(it, extent.lines())));
    if (!warnings.isEmpty()) {
      parts.add("**Warnings:**\n\n" + Markdown.block("text", warnings));
    }
    shown.stream()
        .filter(PlannedObject::needsAttention)
        .forEach(it -> parts.add(section(it, extent.lines())));
    var routine = shown.stream().filter(it -> !it.needsAttention()).toList();
    parts.addAll(
        folded("Changes with no mark", routine.stream().filter(PlannedObject::changes).toList()));
    parts.addAll(folded("Unchanged", routine.stream().filter(it -> !it.changes()).toList()));
    return String.join("\n", parts).strip();
  }

  private String summary(String mark, int most) {
    var entries = report.entries(mark);
    var text = new StringBuilder("**What " + mark + ":**\n\n");
    entries.stream().limit(most).forEach(it -> text.append("- " + Markdown.code(it) + "\n"));
    if (entries.size() > most) {
      text.append("- " + (entries.size() - most) + " more objects\n");
    }
    return text.toString();
  }

  private List<String> folded(String title, List<PlannedObject> objects) {
    if (objects.isEmpty()) {
      return List.of();
    }
    var parts = new ArrayList<String>();
    parts.add("<details><summary>%s: %d</summary>\n".formatted(title, objects.size()));
    objects.forEach(it -> parts.add(section(it, ALL)));
    parts.add("</details>\n");
    return parts;
  }

  private String section(PlannedObject object, int most) {
    var all = PlanLine.of(object.result(), explain);
    var lines = new ArrayList<String>();
    for (var line : all.stream().limit(most).toList()) {
      var text =
          most == ALL ? line.signed() : Ascii.truncate(line.signed(), LONGEST_CUT_LINE, "...");
      lines.add(
          (line.sign().isEmpty() && !text.startsWith(" ") ? "  " : "")
              + text
              + Marks.suffix(line.marks()));
    }
    if (all.size() > most) {
      lines.add("  and " + (all.size() - most) + " more lines");
    }
    return "#### "
        + Markdown.code(object.title() + ": " + object.state())
        + Marks.suffix(object.marks())
        + "\n"
        + (lines.isEmpty() ? "" : "\n" + Markdown.block("diff", lines));
  }
}
