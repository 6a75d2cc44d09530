package dev.chandler.bench.measure;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Formats comparison rows as a text table. */
public final class Table {
  private static final String LINE = "%-16s %-22s %7s %9s %21s %9s %9s %8s %8s %7s";

  private Table() {}

  public static String of(List<Row> rows) {
    var lines = new ArrayList<String>();
    lines.add(
        LINE.formatted(
            "Name",
            "Side",
            "Samples",
            "Median s",
            "Least to most",
            "CPU s",
            "Peak MiB",
            "Emulator",
            "Cluster",
            "Ratio"));
    for (var row : rows) {
      lines.add(line(row.name(), row.ours(), "%.1fx".formatted(row.ratio())));
      lines.add(line("", row.peer(), ""));
    }
    lines.add("");
    rows.forEach(it -> lines.add(it.name() + ": " + it.work()));
    lines.add(
        "CPU and anonymous memory are a side's whole process tree's. Emulator and Cluster are their shares of all CPU time.");
    return lines.stream().map(String::stripTrailing).collect(joining("\n", "", "\n"));
  }

  private static String line(String name, Figures figures, String ratio) {
    return LINE.formatted(
        name,
        figures.side(),
        figures.samples(),
        "%.3f".formatted(figures.seconds()),
        "%.3f to %.3f".formatted(figures.leastSeconds(), figures.mostSeconds()),
        "%.2f".formatted(figures.cpuSeconds()),
        figures.peakMebibytes(),
        "%.0f%%".formatted(100 * figures.emulatorShare()),
        "%.0f%%".formatted(100 * figures.clusterShare()),
        ratio);
  }
}
