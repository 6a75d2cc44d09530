package dev.chandler.cli.apply;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import dev.chandler.cli.options.EscapingWriter;
import dev.chandler.cli.options.Terminal;
import dev.chandler.core.Progress.Stalled;
import dev.chandler.runtime.text.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Shows rows as a tree: redrawn in place on a terminal, and elsewhere as plain lines. */
final class Tree {
  private static final String ESCAPE = "\u001b[";

  /**
   * The most lines to redraw in place, since lines that have scrolled off the screen cannot be
   * redrawn.
   */
  private static final int MAX_LIVE_LINES = 20;

  private final PrintWriter out;
  private final boolean terminal;
  private final Terminal colours;
  private final Map<String, String> said = new HashMap<>();
  private boolean showsNotes;
  private int drawn;

  Tree(PrintWriter out, boolean terminal) {
    this.out = EscapingWriter.raw(out);
    this.terminal = terminal;
    this.colours = Terminal.of(terminal, System.getenv());
  }

  static Tree on(PrintWriter out) {
    return new Tree(out, Terminal.ofThisProcess().isInteractive());
  }

  /** Makes the tree show each row's notes too. */
  Tree withNotes() {
    showsNotes = true;
    return this;
  }

  /** Shows work in progress. */
  void update(List<Row> rows) {
    if (!terminal) {
      for (var row : rows) {
        var line = Printable.line(row.titleAmong(rows) + ": " + row.state() + ": " + row.message());
        if (row.state() != Row.State.Ready
            && !line.equals(said.put(row.namespace() + row.title(), line))) {
          out.println(line);
        }
      }
      return;
    }
    var all = lines(rows);
    var lines =
        all.size() <= MAX_LIVE_LINES
            ? all
            : lines(rows.stream().filter(row -> row.state() != Row.State.Ready).toList()).stream()
                .limit(MAX_LIVE_LINES)
                .toList();
    // Without wrapping, each line is one row of the screen, and the cursor can go back over them.
    out.print(erase() + ESCAPE + "?7l" + String.join("\n", lines) + "\n" + ESCAPE + "?7h");
    out.flush();
    drawn = lines.size();
  }

  /** Prints the final, complete tree, which is not redrawn. */
  void finish(List<Row> rows) {
    out.println(erase() + String.join("\n", lines(rows)));
  }

  private String erase() {
    return drawn == 0 ? "" : ESCAPE + drawn + "F" + ESCAPE + "J";
  }

  private List<String> lines(List<Row> rows) {
    int width = rows.stream().mapToInt(row -> row.title().length()).max().orElse(0);
    var lines = new ArrayList<String>();
    Multimaps.index(rows, Row::namespace)
        .asMap()
        .forEach(
            (namespace, group) -> {
              lines.add(namespace.isEmpty() ? "(cluster)" : namespace);
              for (var row : group) {
                var last = row.equals(Iterables.getLast(group));
                lines.add(
                    branch(last)
                        + Strings.padEnd(Printable.line(row.title()), width, ' ')
                        + "  "
                        + state(row.state())
                        + "  "
                        + Printable.line(row.message()));
                var indent = last ? "   " : terminal ? "│  " : "|  ";
                var details = details(row);
                details.forEach(
                    it -> lines.add(indent + branch(it.equals(details.getLast())) + it));
              }
            });
    return lines;
  }

  private List<String> details(Row row) {
    var stages =
        row.stages().stream()
            .filter(_ -> row.state() != Row.State.Ready && row.stages().size() > 1)
            .map(it -> it.name() + (it.done() ? ": done" : ": to do"));
    return Streams.concat(
            row.warnings().stream().map("warning: "::concat),
            Stream.of(row.notes()).filter(it -> showsNotes && !it.isEmpty()).map("note: "::concat),
            stages,
            row.differences().stream().map("differs: "::concat),
            row.links().lines().stream())
        .map(Printable::line)
        .distinct()
        .toList();
  }

  private String branch(boolean last) {
    return terminal ? (last ? "└─ " : "├─ ") : (last ? "`- " : "|- ");
  }

  private String state(Row.State state) {
    var word = Strings.padEnd(state.name(), Row.State.Stalled.name().length(), ' ');
    var colour =
        switch (state) {
          case Ready -> Terminal.Style.GREEN;
          case Working, Waiting, Paused -> Terminal.Style.YELLOW;
          case Stalled -> Terminal.Style.RED;
        };
    return colours.styled(colour, word);
  }
}
