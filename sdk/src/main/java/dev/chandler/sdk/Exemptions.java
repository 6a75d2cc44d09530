package dev.chandler.sdk;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The namespaces and labels that a policy module ignores. These always include the namespaces that
 * the cluster and the modules need in order to recover, so that no webhook can block its own
 * restart or another module's.
 *
 * @hidden
 */
public final class Exemptions {
  /** The prefix of every policy module's namespace. */
  public static final String MODULE_PREFIX = "chandler-module-";

  static final Exemptions ALWAYS =
      new Exemptions(List.of("kube-system", "kube-node-lease", "chandler-system"), List.of());

  private final List<String> namespaces;
  private final List<Filter.Tagged> labels;

  private Exemptions(List<String> namespaces, List<Filter.Tagged> labels) {
    this.namespaces = namespaces;
    this.labels = labels;
  }

  /** Returns a copy that also exempts these namespaces. */
  public Exemptions plus(Collection<String> more) {
    more.forEach(it -> CapabilityModule.requireLabel("A namespace", it));
    return new Exemptions(
        Stream.concat(namespaces.stream(), more.stream()).distinct().toList(), labels);
  }

  Exemptions plus(Filter.Tagged label) {
    return new Exemptions(namespaces, Stream.concat(labels.stream(), Stream.of(label)).toList());
  }

  /**
   * Returns the namespaces that are exempt by name. Those of policy modules are not listed, since
   * they are recognised by their prefix.
   */
  public List<String> namespaces() {
    return namespaces;
  }

  /** Returns why an object is exempt, or empty if it is not. */
  public Optional<String> reason(Operation operation, String namespace, JsonNode object) {
    // A module's Namespace object is not exempt, so that a policy can control who may create one.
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

  /**
   * Returns a CEL expression that is true if a request is not exempt. It covers the exemptions that
   * a selector of {@link #namespaces} cannot: the prefix and the labels.
   */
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
