package dev.chandler.sdk;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperations;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperationsBuilder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A finished rule of a capability: a kind, events, filters and one action. Dispatch, webhook rules
 * and RBAC are all derived from it.
 *
 * @hidden
 */
public final class Rule<T extends HasMetadata> {
  private final Criteria<T> criteria;
  private final Action action;

  Rule(Criteria<T> criteria, Action action) {
    this.criteria = criteria;
    this.action = action;
  }

  public ResourceType type() {
    return criteria.type();
  }

  public Action action() {
    return action;
  }

  /**
   * Returns the action followed by the alias or, if there is none, by the kind, such as {@code
   * mutate Pod}.
   */
  public String name() {
    return action.verb() + " " + (criteria.alias().isEmpty() ? type().kind() : criteria.alias());
  }

  /** Whether the rule matches only objects that are being deleted. */
  public boolean wantsDeletionTimestamp() {
    return criteria.filters().contains(new Filter.Terminating());
  }

  /** Returns why the rule does not match this object, or empty if it does. */
  public Optional<String> mismatch(Operation operation, String namespace, JsonNode object) {
    if (!type().describes(object)) {
      return Optional.of("it is not a " + type().apiVersion() + " " + type().kind());
    }
    if (!criteria.operations().contains(operation)) {
      return Optional.of("the event is " + operation + ", not one of " + criteria.operations());
    }
    var metadata = object.path("metadata");
    for (var filter : criteria.filters()) {
      var mismatch = filter.mismatch(operation, namespace, metadata);
      if (mismatch.isPresent()) {
        return mismatch;
      }
    }
    return Optional.empty();
  }

  /** Edits an object in place, if this rule is a mutation and matches the object. */
  public void apply(String operation, String namespace, ObjectNode object) {
    if (action instanceof Action.Mutate(var callback)
        && mismatch(Operation.valueOf(operation), namespace, object).isEmpty()) {
      var request = Trees.JSON.createObjectNode().put("uid", "").put("operation", operation);
      request.put("namespace", namespace);
      request.set(operation.equals("DELETE") ? "oldObject" : "object", object);
      var edited = Trees.of(callback.apply(new Request(request), object).object());
      object.removeAll().setAll(edited);
    }
  }

  /** The requests that the API server must consider for this rule. */
  public RuleWithOperations requests() {
    var operations = criteria.operations();
    return new RuleWithOperationsBuilder()
        .withOperations(operations.stream().map(Operation::verb).distinct().toList())
        .withApiGroups(type().group())
        .withApiVersions(type().version())
        .withResources(operations.stream().map(this::resource).distinct().toList())
        .withScope(type().isNamespaced() ? "Namespaced" : "Cluster")
        .build();
  }

  /** The events and filters, as a CEL expression for the API server. */
  public String condition() {
    return "request.resource.resource == "
        + Filter.quoted(type().plural())
        + " && "
        + criteria.operations().stream().map(this::condition).collect(joining(" || ", "(", ")"));
  }

  Rule<T> and(Filter filter) {
    return new Rule<>(criteria.and(filter), action);
  }

  private String condition(Operation operation) {
    var event = "request.operation == '" + operation.verb() + "'";
    var subresource =
        switch (operation) {
          case DEBUG -> List.of("has(request.subResource)");
          case UPDATE -> List.of("!has(request.subResource)");
          case CREATE, DELETE -> List.<String>of();
        };
    return Stream.of(
            Stream.of(event),
            subresource.stream(),
            criteria.filters().stream().map(filter -> filter.expression(operation)))
        .flatMap(it -> it)
        .collect(joining(" && "));
  }

  private String resource(Operation operation) {
    return type().plural()
        + (operation == Operation.DEBUG ? "/" + Operation.DEBUG_SUBRESOURCE : "");
  }
}
