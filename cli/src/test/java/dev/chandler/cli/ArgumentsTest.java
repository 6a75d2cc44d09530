package dev.chandler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
  @ParameterizedTest
  @CsvSource({
    "-n shop status bucket/a, status -n shop bucket/a",
    "--context=prod module list, module list --context=prod",
    "-n a --context b run pod/c -- module list, run -n a --context b pod/c -- module list",
    "module list --context prod, module list --context prod",
    "-n shop stats, stats -n shop",
    "-n, -n"
  })
  void leadingFlagsGoBehindTheCommand(String typed, String meant) {
    var arguments = LeadingFlags.of(Splitter.on(' ').splitToList(typed));

    assertThat(String.join(" ", arguments.afterCommand(Main.commandLine()))).isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource({"status --retained, not a graph", "validate -f none, Invalid value"})
  void onlyTheGraphCanBeDrawn(String command, String error) {
    var err = new StringWriter();
    var arguments = Splitter.on(' ').splitToList(command + " -o mermaid").toArray(String[]::new);

    assertThat(Main.commandLine().setErr(new PrintWriter(err)).execute(arguments)).isEqualTo(2);
    assertThat(err.toString()).contains(error);
  }

  @ParameterizedTest
  @ValueSource(strings = {"install", "uninstall"})
  void noTimeToWaitIsRefusedBeforeTheClusterIsAsked(String command) {
    var err = new StringWriter();

    int exit =
        Main.commandLine()
            .setErr(new PrintWriter(err))
            .execute(command, "--timeout=0s", "--kubeconfig=/nowhere");

    assertThat(exit).isEqualTo(2);
    assertThat(err.toString()).contains("--timeout is at least 1s");
  }
}
