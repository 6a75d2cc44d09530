package dev.chandler.sdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.stream.Stream;

/**
 * The objects and events that a rule matches.
 *
 * @param alias empty if the rule has no alias
 */
record Criteria<T extends HasMetadata>(
    Class<T> model,
    ResourceType type,
    List<Operation> operations,
    List<Filter> filters,
    String alias) {
  Criteria<T> on(List<Operation> events) {
    return new Criteria<>(model, type, events, filters, alias);
  }

  Criteria<T> and(Filter filter) {
    return new Criteria<>(
        model,
        type,
        operations,
        Stream.concat(filters.stream(), Stream.of(filter)).toList(),
        alias);
  }

  Criteria<T> named(String name) {
    return new Criteria<>(model, type, operations, filters, name);
  }
}
