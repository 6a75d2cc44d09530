package dev.chandler.sdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The second step of a rule: filters, which must all match, and then an action. */
public final class Selection<T extends HasMetadata> {
  private final Class<T> kind;
  private final List<String> operations;
  private final List<Filter> filters;
  private final Consumer<Rule<?>> finished;

  Selection(
      Class<T> kind, List<String> operations, List<Filter> filters, Consumer<Rule<?>> finished) {
    this.kind = kind;
    this.operations = operations;
    this.filters = filters;
    this.finished = finished;
  }

  /** Only objects that have this annotation, with any value. */
  public Selection<T> withAnnotation(String key) {
    return and(new Filter.HasKey("annotations", key));
  }

  /** Only objects that have this label, with any value. */
  public Selection<T> withLabel(String key) {
    return and(new Filter.HasKey("labels", key));
  }

  /**
   * Edits the object. The API server may send it twice, so a second edit must change nothing. An
   * action that throws denies the request; a {@link Refusal} says why.
   */
  public void mutate(Consumer<Mutation<T>> action) {
    finished.accept(new Rule<>(kind, operations, filters, action));
  }

  private Selection<T> and(Filter filter) {
    return new Selection<>(
        kind, operations, Stream.concat(filters.stream(), Stream.of(filter)).toList(), finished);
  }
}
