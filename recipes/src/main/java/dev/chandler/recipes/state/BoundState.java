package dev.chandler.recipes.state;

import static java.util.stream.Collectors.toSet;

import dev.chandler.core.Action;
import dev.chandler.core.BoundNames;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.List;

/** What a Resource with {@code spec.drift: Report} binds by its state, and when that ends. */
record BoundState(ModuleState state) {
  BoundNames names() {
    var names = inTheCloud().stream().flatMap(it -> namesOf(it).all().stream());
    var resources =
        inTheCloud().stream()
            .map(
                it ->
                    Json.write(
                        List.of(
                            it.type(),
                            it.attributes().path("region").asText(),
                            namesOf(it).all())));
    return new BoundNames(
        names.distinct().sorted().toList(),
        Json.digest(resources.distinct().sorted().toList()).substring(0, 32));
  }

  /** Refuses a plan which shows that all has gone, or something that the step's Secret needs. */
  void checkIsThere(Change planned, Step step) {
    var gone = planned.actions().stream().filter(it -> it.verb() == Action.Verb.RECREATE).toList();
    var addresses = gone.stream().map(Action::resource).collect(toSet());
    var isAll = inTheCloud().stream().allMatch(it -> addresses.contains(it.address()));
    gone.stream().filter(it -> isAll || step.needs(it.resource())).forEach(FirstChange::check);
  }

  /**
   * What a failure means if its reason is this one. A refusal that would only stop an adoption must
   * also take the resources away from those who have bound them.
   */
  static Failure endingBinding(Reason reason, Failure failure, StepContext context) {
    return failure.reason() == reason && context.ledger().entry().isBound()
        ? Failure.permanent(Reason.Vanished, failure.message(), failure.fix())
        : failure;
  }

  private List<StateEntry> inTheCloud() {
    return state.entries().stream().filter(it -> !namesOf(it).isLocal()).toList();
  }

  private static ResourceNames namesOf(StateEntry entry) {
    return new ResourceNames(entry.type(), entry.attributes());
  }
}
