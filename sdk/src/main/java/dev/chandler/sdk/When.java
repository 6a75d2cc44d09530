package dev.chandler.sdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Consumer;

/** The first step of a rule: which requests it is for. */
public final class When<T extends HasMetadata> {
  private final Class<T> kind;
  private final Consumer<Rule<?>> finished;

  When(Class<T> kind, Consumer<Rule<?>> finished) {
    this.kind = kind;
    this.finished = finished;
  }

  public Selection<T> isCreated() {
    return on("CREATE");
  }

  public Selection<T> isCreatedOrUpdated() {
    return on("CREATE", "UPDATE");
  }

  private Selection<T> on(String... operations) {
    return new Selection<>(kind, List.of(operations), List.of(), finished);
  }
}
