package dev.chandler.sdk;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperations;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperationsBuilder;
import java.util.List;
import java.util.function.Consumer;

/** A finished rule of a capability. */
public final class Rule<T extends HasMetadata> {
  private final Class<T> kind;
  private final String apiVersion;
  private final String kindName;
  private final List<String> operations;
  private final List<Filter> filters;
  private final Consumer<Mutation<T>> action;

  Rule(Class<T> kind, List<String> operations, List<Filter> filters, Consumer<Mutation<T>> action) {
    this.kind = kind;
    this.apiVersion = HasMetadata.getApiVersion(kind);
    this.kindName = HasMetadata.getKind(kind);
    this.operations = operations;
    this.filters = filters;
    this.action = action;
  }

  /** Runs the action on the working copy of a request's object, if the rule matches. */
  public void apply(String operation, String namespace, ObjectNode object) {
    if (operations.contains(operation)
        && object.path("kind").asText().equals(kindName)
        && object.path("apiVersion").asText().equals(apiVersion)
        && filters.stream().allMatch(filter -> filter.matches(object))) {
      action.accept(new Mutation<>(kind, namespace, object));
    }
  }

  /** The requests that the API server must consider for this rule. */
  public RuleWithOperations requests() {
    return new RuleWithOperationsBuilder()
        .withOperations(operations)
        .withApiGroups(HasMetadata.getGroup(kind))
        .withApiVersions(HasMetadata.getVersion(kind))
        .withResources(HasMetadata.getPlural(kind))
        .build();
  }

  /** The filters, as a CEL expression for the API server. */
  public String condition() {
    return filters.isEmpty()
        ? "true"
        : filters.stream().map(Filter::expression).collect(joining(" && "));
  }
}
