package dev.chandler.sdk;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a module never touches. That always includes what the cluster and the modules need in order
 * to recover, so that no webhook can keep itself or another from coming back.
 *
 * @hidden
 */
public final class Exemptions {
  /** Starts the name of every module's namespace. */
  public static final String MODULE_PREFIX = "chandler-module-";

  static final Exemptions ALWAYS =
      new Exemptions(List.of("kube-system", "kube-node-lease", "chandler-system"), List.of());

  private final List<String> namespaces;
  private final List<Filter.Tagged> labels;

  private Exemptions(List<String> namespaces, List<Filter.Tagged> labels) {
    this.namespaces = namespaces;
    this.labels = labels;
  }

  /** The same, and more namespaces. */
  public Exemptions plus(Collection<String> more) {
    more.forEach(it -> CapabilityModule.requireLabel("A namespace", it));
    return new Exemptions(
        Stream.concat(namespaces.stream(), more.stream()).distinct().toList(), labels);
  }

  Exemptions plus(Filter.Tagged label) {
    return new Exemptions(namespaces, Stream.concat(labels.stream(), Stream.of(label)).toList());
  }

  /** Those that are named. Other modules' are known by their prefix. */
  public List<String> namespaces() {
    return namespaces;
  }

  /** Why an object is left alone, if it is. */
  public Optional<String> reason(Operation operation, String namespace, JsonNode object) {
    // The Namespace itself is not exempt, so that a policy can say who may take such a name.
    if (namespaces.contains(namespace)
        || (namespace.startsWith(MODULE_PREFIX) && !Change.isNamespace(object))) {
      return Optional.of("the namespace " + namespace + " is ignored");
    }
    for (var label : labels) {
      if (label.mismatch(operation, namespace, object.path("metadata")).isEmpty()) {
        return Optional.of("objects with the label " + label.key() + " are ignored");
      }
    }
    return Optional.empty();
  }

  /** A CEL expression for what a selector of {@link #namespaces} leaves: true if not exempt. */
  public String condition() {
    var conditions = new ArrayList<String>();
    conditions.add(
        "(request.resource.resource == 'namespaces' && request.resource.group == '' || !"
            + Filter.NAMESPACE
            + ".startsWith('"
            + MODULE_PREFIX
            + "'))");
    for (var label : labels) {
      conditions.add(
          "!(request.operation == 'DELETE' ? "
              + label.expression(Operation.DELETE)
              + " : "
              + label.expression(Operation.CREATE)
              + ")");
    }
    return conditions.stream().collect(joining(" && "));
  }
}
