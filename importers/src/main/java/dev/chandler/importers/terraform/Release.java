package dev.chandler.importers.terraform;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import dev.chandler.core.ShellText;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.YamlText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What makes the old configuration let go of one state's resources, with nothing destroyed. A
 * {@code removed} block cannot name an instance, so it is used only where every instance moves.
 */
final class Release {

  /** One step of an address: a module's call or a resource's block, and then any key. */
  private static final Pattern STEP =
      Pattern.compile("\\.?([^.]+\\.[^.\\[]+)(\\[(\\d+|\"([^\"\\\\]|\\\\.)*+\")])?");

  private final State state;
  private final List<Instance> moving;
  private final List<Instance> staying;

  /** The addresses, with and without keys, at or under which some resource stays. */
  private final Set<String> kept;

  /** The calls of modules whose instances do not all move in the same way. */
  private final Set<String> uneven;

  /** The argument has the places of the resources that move. */
  Release(State state, Set<String> taken) {
    var all =
        Stream.concat(
                state.instances().stream(),
                state.unsettled().stream().map(State.Unsettled::instance))
            .collect(Collectors.partitioningBy(it -> taken.contains(it.place())));
    this.state = state;
    this.moving = all.getOrDefault(true, List.of());
    this.staying = all.getOrDefault(false, List.of());
    this.kept = scopesOf(staying);
    var moved = scopesOf(moving);
    this.uneven =
        staying.stream()
            .filter(it -> moved.contains(it.block()) || !moved.contains(keyedModuleOf(it)))
            .map(Release::keyedModuleOf)
            .map(Release::callOf)
            .filter(it -> !it.isEmpty())
            .collect(toSet());
  }

  private static Set<String> scopesOf(List<Instance> resources) {
    return resources.stream()
        .flatMap(it -> Stream.of(it.address(), it.block()))
        .flatMap(it -> scopes(it).stream())
        .collect(toSet());
  }

  /** The start of an address up to each of its steps, the outermost first. */
  private static List<String> scopes(String address) {
    return STEP.matcher(address).results().map(it -> address.substring(0, it.end())).toList();
  }

  /** The outermost instance of a module with {@code count} or {@code for_each}; empty if none. */
  private static String keyedModuleOf(Instance resource) {
    return scopes(resource.module()).stream().filter(it -> it.endsWith("]")).findFirst().orElse("");
  }

  private static String callOf(String keyedModule) {
    return keyedModule.replaceFirst("(?s)\\[.*", "");
  }

  /**
   * The outermost block that can be removed with a resource. Empty if it needs {@code state rm}.
   */
  private Optional<String> removedWith(Instance resource) {
    return scopes(resource.block()).stream()
        .filter(it -> !kept.contains(it) && it.matches("[\\p{L}\\p{N}_.-]+"))
        .findFirst()
        .filter(_ -> !uneven.contains(callOf(keyedModuleOf(resource))));
  }

  private List<String> blocks() {
    return moving.stream().flatMap(it -> removedWith(it).stream()).distinct().sorted().toList();
  }

  private List<Instance> singles() {
    return moving.stream().filter(it -> removedWith(it).isEmpty()).toList();
  }

  List<String> removedBlocks() {
    var blocks =
        blocks().stream()
            .map("\nremoved {\n  from = %s\n  lifecycle {\n    destroy = false\n  }\n}"::formatted)
            .flatMap(String::lines)
            .toList();
    var heading =
        Stream.of(
            YamlText.comment(
                "Add these blocks to the configuration of "
                    + state.name()
                    + ", and delete the blocks that they name."),
            "# Apply that only if its plan destroys nothing.");
    return blocks.isEmpty() ? blocks : Stream.concat(heading, blocks.stream()).toList();
  }

  List<String> stateCommands() {
    var addresses =
        singles().stream()
            .map(it -> "  " + ShellText.quoted(it.address()))
            .collect(joining(" \\\n"));
    var heading =
        Stream.of(
            "#!/bin/sh",
            YamlText.comment(
                "These share a block with instances that stay. Run this in the folder of "
                    + state.name()
                    + ","),
            "# and then change the configuration so that it no longer declares them. For OpenTofu, set TF=tofu.",
            "\"${TF:-terraform}\" state rm \\");
    return addresses.isEmpty() ? List.of() : Stream.concat(heading, addresses.lines()).toList();
  }

  /** The edits of the old configuration that need care. */
  List<Remark> tasks() {
    return Streams.concat(
            singles().stream().flatMap(this::tasksOfSingle),
            blocks().stream().flatMap(this::tasksOfBlock),
            tasksOfDependents())
        .distinct()
        .toList();
  }

  private Stream<Remark> tasksOfSingle(Instance resource) {
    var scopes = scopes(resource.address());
    var shared = scopes.stream().takeWhile(kept::contains).toList();
    var leaving = scopes.get(Math.min(shared.size(), scopes.size() - 1));
    var tasks = Stream.<Remark>builder();
    if (!shared.isEmpty()) {
      tasks.add(
          task(
              shared.getLast(),
              "has resources that stay, and would destroy them if you took it out. Have it stop declaring only those that move"));
    }
    var siblings = leaving.replaceFirst("\\[\\d+]$", "");
    if (!siblings.equals(leaving)
        && staying.stream().anyMatch(it -> it.address().startsWith(siblings + "["))) {
      tasks.add(
          task(
              siblings,
              "only some instances of this count move. Renumber the others with state mv, or the next plan may replace them"));
    }
    return tasks.build();
  }

  private Stream<Remark> tasksOfBlock(String block) {
    return scopes(block).reversed().stream()
        .skip(1)
        .limit(1)
        .map(
            it ->
                task(
                    it,
                    "only a part of this module moves. Delete that part in a copy of the module, since any other caller of it would destroy its own"));
  }

  private Stream<Remark> tasksOfDependents() {
    var moved = moving.stream().map(Instance::block).collect(toSet());
    return staying.stream()
        .map(
            it ->
                Map.entry(it.block(), it.dependencies().stream().filter(moved::contains).toList()))
        .filter(it -> !it.getValue().isEmpty())
        .map(
            it ->
                task(
                    it.getKey(),
                    "depends on "
                        + String.join(", ", it.getValue())
                        + ". In place of what moves, write the value or use a data source"));
  }

  private Remark task(String address, String message) {
    return new Remark(Remark.Kind.TASK, state.name() + ": " + address, message);
  }
}
