package dev.chandler.tofu.engine;

import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Brings into a run's state what exists and is not there: what is adopted, and what an earlier run
 * made and did not save.
 *
 * @param importNow runs {@code tofu import} with an address and an id
 */
record RunImports(
    Stack stack,
    StepContext context,
    CloudRules rules,
    RunState state,
    OwnershipResolver ownership,
    BiConsumer<String, String> importNow) {

  /**
   * Searches for what has the object's tag and is not in state, and returns what fits no create.
   *
   * @param trial plans without imports; it is run only if the search needs it
   */
  List<String> findLeftovers(Supplier<@Nullable ShownPlan> trial) {
    var found =
        rules.leftovers(
            state.current().resourcesAsTheyAre(),
            () -> createsIn(trial.get()),
            ModuleApply.wasCutShort(context),
            context);
    found.imports().forEach(this::recover);
    return found.others();
  }

  private List<ResourceChange> createsIn(@Nullable ShownPlan plan) {
    if (plan == null) {
      return List.of();
    }
    return plan.resources().stream()
        .filter(it -> stack.resource(it.address()).isEmpty())
        .filter(
            it ->
                state.current().has(it.address())
                    ? ModuleApply.wasCutShort(context) && plan.createsFirst(it.address())
                    : it.creates())
        .toList();
  }

  /**
   * Whatever state has at the address has vanished, or was being replaced. It is set aside for the
   * import, since OpenTofu imports to no address that has even a deposed instance.
   */
  private void recover(String address, String id) {
    if (!state.current().has(address)) {
      ownership.found(address, id);
      return;
    }
    var replaced = state.current().deposing(address).instancesAt(address);
    state.write(state.current().without(it -> it.address().equals(address)));
    importNow.accept(address, id);
    state.write(state.current().beside(address, replaced));
  }

  /** Writes import blocks into the run's folder. */
  void withThePlan(Path folder) throws IOException {
    ownership.lookBeforeCreating(state.current());
    var blocks =
        ownership.imports().entrySet().stream()
            .map(it -> Map.of("to", it.getKey(), "id", it.getValue()))
            .toList();
    if (!blocks.isEmpty()) {
      Files.writeString(folder.resolve("imports.tf.json"), Json.pretty(Map.of("import", blocks)));
    }
  }

  /** Imports at once what {@link #withThePlan} left to the plan. */
  void intoTheState(Path folder) {
    try {
      Files.deleteIfExists(folder.resolve("imports.tf.json"));
    } catch (IOException e) {
      throw TofuRun.cannotRun(e);
    }
    ownership.imports().forEach(importNow);
  }

  /** Imports at once, since a destroy plan ignores import blocks. */
  void aheadOfThePlan() {
    ownership.lookBeforeRemoving(state.current());
    ownership.imports().forEach(importNow);
  }

  void checkAdoptionReplacesNothing(Change change) {
    for (var action : change.actions()) {
      if (action.destroys() && ownership.adopts(action.resource())) {
        throw Failure.permanent(
            Reason.CannotAdopt,
            "To match this spec, adoption would have to " + action,
            "Chandler has not touched it. Make the spec agree with it; spec.overrides may help.");
      }
    }
  }
}
