package dev.chandler.databricks;

import dev.chandler.core.Action;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plan in the making: each action, with the call that carries it out. */
public final class PlanBuilder {
  private final List<Action> actions = new ArrayList<>();
  private final List<Runnable> calls = new ArrayList<>();

  PlanBuilder() {}

  public void add(Action action, Runnable call) {
    actions.add(action);
    calls.add(call);
  }

  public void create(String resource, Runnable call) {
    add(new Action(Action.Verb.CREATE, resource, false, List.of()), call);
  }

  /** For what holds data: if it has been there before, an empty one needs an approval. */
  public void create(String resource, boolean wasThere, Runnable call) {
    add(
        new Action(
            wasThere ? Action.Verb.RECREATE : Action.Verb.CREATE, resource, wasThere, List.of()),
        call);
  }

  /** Nothing, if there is no difference. */
  public void update(String resource, List<Action.Difference> differences, Runnable call) {
    if (!differences.isEmpty()) {
      add(new Action(Action.Verb.UPDATE, resource, false, differences), call);
    }
  }

  public void delete(String resource, boolean losesData, Runnable call) {
    add(new Action(Action.Verb.DELETE, resource, losesData, List.of()), call);
  }

  /** Bookkeeping, which happens in its turn, and is no change. */
  public void then(Runnable work) {
    calls.add(work);
  }

  /** None or one. Null and the empty text are alike. */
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
