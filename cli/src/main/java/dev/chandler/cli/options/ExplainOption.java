package dev.chandler.cli.options;

import dev.chandler.api.PlanRequest;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The {@code --explain} flag. */
public final class ExplainOption {
  @Option(
      names = "--explain",
      description =
          "Lists each value in force, and where it came from: built-in, a Preset, the spec or its overrides.")
  boolean explain;

  /** Returns a line for each value's origin, or no lines if the flag is not given. */
  public Stream<String> lines(List<PlanRequest.Origin> origins) {
    return origins.stream()
        .filter(_ -> explain)
        .map(it -> it.field() + " = " + it.value() + "  (" + it.from() + ")");
  }
}
