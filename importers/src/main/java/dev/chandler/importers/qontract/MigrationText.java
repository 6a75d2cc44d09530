package dev.chandler.importers.qontract;

import dev.chandler.importers.estate.AccountEntries;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.YamlText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A migration as text: YAML, a shell script, and a report. */
public record MigrationText(Migration migration) {
  private static final List<String> PROCEDURE =
      List.of(
          "Run these while the old pipeline is paused, and once the objects are Ready. Remove the same",
          "entries from the tree before it resumes, or it tries to create them again. Each command needs",
          "a folder that is named after the AWS account, and initialised with that account's state.");

  /** Returns the manifests as YAML, with all other information in comments. */
  public String manifests() {
    var lines = new ArrayList<String>();
    clusterWarning().ifPresent(it -> lines.add(YamlText.comment(it)));
    var objects = migration.going().stream().flatMap(it -> it.drafts().stream()).toList();
    new AccountEntries(objects).lines().forEach(it -> lines.add(asComment(it)));
    for (var move : migration.going()) {
      for (int i = 0; i < move.drafts().size(); i++) {
        lines.add("---");
        if (i == 0) {
          lines.addAll(heading(move));
        }
        lines.add(YamlText.of(move.drafts().get(i).manifest()));
      }
    }
    lines.addAll(leftBehind());
    var commands = new StateRemoval(migration).lines();
    if (!commands.isEmpty()) {
      lines.add("");
      PROCEDURE.forEach(it -> lines.add(YamlText.comment(it)));
      commands.forEach(it -> lines.add(asComment(it)));
    }
    return String.join("\n", lines) + "\n";
  }

  public String script() {
    var lines = new ArrayList<>(List.of("#!/bin/sh"));
    PROCEDURE.forEach(it -> lines.add(YamlText.comment(it)));
    lines.add("set -eu");
    lines.addAll(new StateRemoval(migration).lines());
    return String.join("\n", lines) + "\n";
  }

  /**
   * Returns the report. The most serious remarks come last, where they stay visible in a terminal.
   */
  public List<String> report() {
    var lines = new ArrayList<String>();
    migration.remarks().stream()
        .sorted(Comparator.comparing(Remark::kind).reversed())
        .forEach(it -> lines.add(YamlText.oneLine(it.toString())));
    clusterWarning().ifPresent(it -> lines.add(YamlText.oneLine(it)));
    if (!migration.choices().acceptChanges()
        && migration.remarks().stream().anyMatch(it -> it.kind() == Remark.Kind.HARM)) {
      lines.add("Entries that may break do not move without --accept-changes.");
    }
    var going = migration.going();
    lines.add(
        "Entries that move: %d of %d. Objects: %d. Errors: %d."
            .formatted(
                going.size(),
                migration.selected().size(),
                going.stream().mapToInt(it -> it.drafts().size()).sum(),
                migration.errors()));
    return lines;
  }

  private Optional<String> clusterWarning() {
    var clusters =
        migration.going().stream()
            .map(it -> it.entry().namespace().cluster())
            .distinct()
            .sorted()
            .toList();
    return Optional.of(
            "These objects belong to the clusters "
                + String.join(" and ", clusters)
                + ". Choose one with --cluster before you apply them.")
        .filter(_ -> clusters.size() > 1);
  }

  private List<String> leftBehind() {
    var lines = new ArrayList<String>();
    migration.general().forEach(it -> lines.add(YamlText.comment(it.toString())));
    migration.selected().stream().filter(it -> !it.goes()).forEach(it -> lines.addAll(heading(it)));
    if (!lines.isEmpty()) {
      lines.addAll(0, List.of("", YamlText.comment("These stay in the tree:")));
    }
    return lines;
  }

  private static List<String> heading(Move move) {
    var entry = move.entry();
    return Stream.concat(
            Stream.of(entry + ", of " + entry.namespace().key() + " (" + entry.own().place() + ")"),
            move.remarks().stream().map(it -> "  " + it))
        .map(YamlText::comment)
        .toList();
  }

  private static String asComment(String line) {
    return line.startsWith("#") ? line : YamlText.comment(line);
  }
}
