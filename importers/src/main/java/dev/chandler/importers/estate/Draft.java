package dev.chandler.importers.estate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.api.Api;
import dev.chandler.aws.Overrides;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One object that an import will print, with the resources that it takes over. */
public final class Draft {

  private final String kind;
  private final String name;
  private final String namespace;
  private final Instance main;
  private final ObjectNode spec = JsonNodeFactory.instance.objectNode();
  private final Map<String, Instance> taken = new LinkedHashMap<>();
  private final List<Remark> remarks = new ArrayList<>();
  private final Map<String, String> secret = new TreeMap<>();

  Draft(String kind, String name, String namespace, Instance main) {
    this.kind = kind;
    this.name = name;
    this.namespace = namespace;
    this.main = main;
  }

  public String kind() {
    return kind;
  }

  public String name() {
    return name;
  }

  public String namespace() {
    return namespace;
  }

  /** The resource that the object is about. */
  public Instance main() {
    return main;
  }

  public ObjectNode spec() {
    return spec;
  }

  public String account() {
    return spec.path("account").asText();
  }

  /**
   * Sets a field of the spec, unless the value is null, missing, empty text or an empty list.
   *
   * @param field with dots for a nested field
   */
  public void set(String field, @Nullable Object value) {
    var node = value instanceof JsonNode given ? given : tree(value);
    if (isSet(node)) {
      var steps = Splitter.on('.').splitToList(field);
      var parent = spec;
      for (var step : steps.subList(0, steps.size() - 1)) {
        parent = parent.withObjectProperty(step);
      }
      parent.set(steps.getLast(), node);
    }
  }

  /** Adds an item to a list of the spec. */
  public void add(String field, Object item) {
    spec.withArrayProperty(field).add(tree(item));
  }

  private static JsonNode tree(@Nullable Object value) {
    return value == null
        ? JsonNodeFactory.instance.nullNode()
        : Json.convert(value, JsonNode.class);
  }

  private static boolean isSet(JsonNode node) {
    return node.isValueNode()
        ? !node.isNull() && !node.asText().isEmpty()
        : node.isObject() || !node.isEmpty();
  }

  /** Sets a field to an attribute of the main resource, if that is set. */
  public void copy(String field, String attribute) {
    set(field, main.get(attribute));
  }

  /**
   * Copies the main resource's arguments that the kind allows in its overrides.
   *
   * @param defaults AWS's defaults, by the argument's path. An argument that has its default is
   *     left out.
   * @param except arguments that a field of the spec already states
   */
  public void copyOverrides(Overrides allowed, Map<String, ?> defaults, String... except) {
    var arguments = new OverrideValues(defaults).of(main.attributes(), Json.read(allowed.schema()));
    arguments.remove(List.of(except));
    if (!arguments.isEmpty()) {
      spec.withObjectProperty("overrides").setAll(arguments);
    }
  }

  /** Takes over a resource, which the old tool must then release. */
  public void take(Instance resource) {
    taken.put(resource.place(), resource);
  }

  public List<Instance> taken() {
    return List.copyOf(taken.values());
  }

  public void remark(Remark.Kind sort, String message) {
    remark(sort, main, message);
  }

  public void remark(Remark.Kind sort, Instance about, String message) {
    remarks.add(new Remark(sort, about.place(), message));
  }

  public List<Remark> remarks() {
    return List.copyOf(remarks);
  }

  /**
   * Puts a value in the object's imported Secret, which is written apart from the manifests.
   *
   * @return the Secret's name
   */
  public String keepSecret(String key, String value) {
    secret.put(key, value);
    return secretName();
  }

  /** The name of the Secret that has the values which were read with the resource. */
  public String secretName() {
    return name + "-" + kind.toLowerCase(Locale.ROOT) + "-imported";
  }

  public Map<String, String> secret() {
    return new TreeMap<>(secret);
  }

  public ObjectNode manifest() {
    var manifest =
        JsonNodeFactory.instance.objectNode().put("apiVersion", Api.API_VERSION).put("kind", kind);
    manifest.putObject("metadata").put("name", name).put("namespace", namespace);
    var ordered = spec.deepCopy();
    for (var last : List.of("overrides", "tags", "secret")) {
      if (ordered.has(last)) {
        ordered.set(last, ordered.remove(last));
      }
    }
    return manifest.set("spec", ordered);
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }
}
