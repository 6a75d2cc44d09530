package dev.chandler.databricks;

import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds a plan by collecting each action with the call that carries it out. */
public final class PlanBuilder {
  private final List<Action> actions;
  private final List<Runnable> calls;
  private final Set<Impact> impacts;

  PlanBuilder() {
    this(new ArrayList<>(), new ArrayList<>(), Set.of());
  }

  private PlanBuilder(List<Action> actions, List<Runnable> calls, Set<Impact> impacts) {
    this.actions = actions;
    this.calls = calls;
    this.impacts = impacts;
  }

  /** A builder of the same plan, which marks each action that is added through it. */
  public PlanBuilder marking(Set<Impact> others) {
    return new PlanBuilder(actions, calls, others);
  }

  public PlanBuilder granting() {
    return marking(Set.of(Impact.WIDENS_ACCESS));
  }

  public PlanBuilder revoking() {
    return marking(Set.of(Impact.TAKES_ACCESS_AWAY));
  }

  public void add(Action action, Runnable call) {
    actions.add(action.marked(impacts));
    calls.add(call);
  }

  public void create(String resource, Runnable call) {
    add(new Action(Action.Verb.CREATE, resource, false, List.of()), call);
  }

  /**
   * Adds the creation of a resource that holds data. If the resource existed before, recreating it
   * empty needs an approval.
   */
  public void create(String resource, boolean wasThere, Runnable call) {
    add(
        new Action(
            wasThere ? Action.Verb.RECREATE : Action.Verb.CREATE, resource, wasThere, List.of()),
        call);
  }

  /** Adds an update, unless there are no differences. */
  public void update(String resource, List<Action.Difference> differences, Runnable call) {
    if (!differences.isEmpty()) {
      add(new Action(Action.Verb.UPDATE, resource, false, differences), call);
    }
  }

  /** Adds an update of a principal's privileges, unless they stay the same. */
  public void updatePrivileges(
      String resource, Set<String> before, Set<String> after, Runnable call) {
    marking(Impact.ofGrants(before, after))
        .update(resource, difference("privileges", before, after), call);
  }

  public void delete(String resource, boolean losesData, Runnable call) {
    add(new Action(Action.Verb.DELETE, resource, losesData, List.of()), call);
  }

  /** Adds bookkeeping, which runs in order with the other calls but is not shown as an action. */
  public void then(Runnable work) {
    calls.add(work);
  }

  /**
   * Returns a list with the field's difference, or an empty list if the values are equal. Null
   * equals the empty string.
   */
  public static List<Action.Difference> difference(
      String field, @Nullable Object before, @Nullable Object after) {
    return text(before).equals(text(after))
        ? List.of()
        : List.of(new Action.Difference(field, text(before), text(after), false));
  }

  private static String text(@Nullable Object value) {
    return value == null || value.equals("") ? "" : Json.write(value);
  }

  List<Action> actions() {
    return List.copyOf(actions);
  }

  void make() {
    calls.forEach(Runnable::run);
  }
}
