package dev.chandler.cli.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.cli.options.EscapingWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class TreeTest {
  private final StringWriter screen = new StringWriter();
  private final PrintWriter out = EscapingWriter.over(new PrintWriter(screen));

  @Test
  void redrawsWithItsOwnControlSequencesAndNoOneElses() {
    var tree = new Tree(out, true);
    var rows = List.of(row("shop", "a\nb\u001b]0;x"));

    tree.update(rows);
    tree.finish(rows);

    assertThat(screen.toString())
        .contains("\u001b[2F\u001b[J", "a\\nb\\u001b]0;x")
        .doesNotContain("\u001b]");
  }

  @Test
  void tellsNamesakesApartByTheirNamespaces() {
    new Tree(out, false).update(List.of(row("one", "m"), row("two", "m")));

    assertThat(screen.toString()).isEqualTo("Bucket one/a: Stalled: m\nBucket two/a: Stalled: m\n");
  }

  private static Row row(String namespace, String message) {
    return new Row(namespace, "Bucket", "a", Row.State.Stalled, message, List.of());
  }
}
