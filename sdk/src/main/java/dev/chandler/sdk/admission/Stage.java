package dev.chandler.sdk.admission;

import dev.chandler.sdk.Action;
import dev.chandler.sdk.Binding;
import dev.chandler.sdk.CapabilityModule;
import java.util.List;
import java.util.Locale;

/** The two calls that the API server makes for a request: all mutations, and then validations. */
public enum Stage {
  MUTATE,
  VALIDATE;

  /** Returns the stage's name in paths, logs and metrics. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the bindings that run in this stage. Finalizers are added in the mutating stage. */
  public List<Binding> bindingsOf(CapabilityModule module) {
    return module.bindings().stream().filter(it -> includes(it.action())).toList();
  }

  private boolean includes(Action action) {
    return switch (action) {
      case Action.Mutate _, Action.Finalize _ -> this == MUTATE;
      case Action.Validate _ -> this == VALIDATE;
      case Action.Watch _, Action.Reconcile _ -> false;
    };
  }
}
