package dev.chandler.importers.terraform;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.chandler.core.ShellText;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.YamlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What makes the old configuration let go of one state's resources, with nothing destroyed. A
 * {@code removed} block cannot name an instance, so it is used only where every instance moves.
 *
 * @param taken the places of the resources that move
 */
record Release(State state, Set<String> taken) {

  private Stream<Instance> all() {
    return Stream.concat(
        state.instances().stream(), state.unsettled().stream().map(State.Unsettled::instance));
  }

  private boolean moves(Instance resource) {
    return taken.contains(resource.place());
  }

  /** The module calls that lead to a resource, and then its block, each without keys. */
  private static List<String> blocksOf(Instance resource) {
    var steps = Splitter.on('.').splitToList(resource.block());
    return IntStream.rangeClosed(1, steps.size() / 2)
        .mapToObj(it -> String.join(".", steps.subList(0, 2 * it)))
        .toList();
  }

  /** The resources that move, by the outermost block of which all moves; by "" if there is none. */
  private Map<String, List<Instance>> byBlock() {
    var staying =
        all().filter(it -> !moves(it)).flatMap(it -> blocksOf(it).stream()).collect(toSet());
    return all()
        .filter(this::moves)
        .collect(
            groupingBy(
                it ->
                    blocksOf(it).stream()
                        .filter(
                            block ->
                                !staying.contains(block) && block.matches("[\\p{L}\\p{N}_.-]+"))
                        .findFirst()
                        .orElse(""),
                TreeMap::new,
                toList()));
  }

  List<String> removedBlocks() {
    var lines = new ArrayList<String>();
    for (var block : Sets.difference(byBlock().keySet(), Set.of(""))) {
      lines.addAll(
          List.of(
              "",
              "removed {",
              "  from = " + block,
              "  lifecycle {",
              "    destroy = false",
              "  }",
              "}"));
    }
    if (!lines.isEmpty()) {
      lines.addAll(
          0,
          List.of(
              YamlText.comment(
                  "Add these blocks to the configuration of "
                      + state.name()
                      + ", and delete the blocks that they name."),
              "# Apply that only if its plan destroys nothing."));
    }
    return lines;
  }

  List<String> stateCommands() {
    var instances = byBlock().getOrDefault("", List.of());
    if (instances.isEmpty()) {
      return List.of();
    }
    return List.of(
            "#!/bin/sh",
            YamlText.comment(
                "These share a block with instances that stay. Run this in the folder of "
                    + state.name()
                    + ","),
            "# and then take them out of that block's for_each or count. For OpenTofu, set TF=tofu.",
            "\"${TF:-terraform}\" state rm \\",
            instances.stream()
                .map(it -> "  " + ShellText.quoted(it.address()))
                .collect(joining(" \\\n")))
        .stream()
        .flatMap(String::lines)
        .toList();
  }

  /** The edits of the old configuration that need care. */
  List<Remark> tasks() {
    var groups = byBlock();
    var tasks = new ArrayList<Remark>();
    groups.getOrDefault("", List.of()).stream()
        .filter(it -> it.address().matches(".*\\[\\d+].*"))
        .forEach(
            it ->
                tasks.add(
                    task(
                        it.block(),
                        "only some instances of a count move. Renumber the others with state mv, or the next plan may replace them")));
    groups.forEach(
        (block, instances) -> {
          if (block.startsWith("module.") && Splitter.on('.').splitToList(block).size() > 2) {
            tasks.add(
                task(
                    block.replaceFirst("[.][^.]*[.][^.]*$", ""),
                    "only a part of this module moves. Delete that part in a copy of the module, since any other caller of it would destroy its own"));
          }
        });
    var gone =
        groups.entrySet().stream()
            .filter(it -> !it.getKey().isEmpty())
            .flatMap(it -> it.getValue().stream().map(Instance::block))
            .collect(toSet());
    for (var resource : all().filter(it -> !moves(it)).toList()) {
      var needed = resource.dependencies().stream().filter(gone::contains).toList();
      if (!needed.isEmpty()) {
        tasks.add(
            task(
                resource.block(),
                "depends on "
                    + String.join(", ", needed)
                    + ". In its place, write the value or use a data source"));
      }
    }
    return tasks.stream().distinct().toList();
  }

  private Remark task(String block, String message) {
    return new Remark(Remark.Kind.TASK, state.name() + ": " + block, message);
  }
}
