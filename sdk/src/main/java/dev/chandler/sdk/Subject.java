package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * The object that a callback receives. The object is held as JSON, and is converted to its typed
 * model only on request, as by {@link #read}.
 */
public abstract sealed class Subject<T extends HasMetadata> permits Incoming, Change {
  private static final List<String> CONTAINER_LISTS =
      List.of("initContainers", "containers", "ephemeralContainers");

  final Class<T> model;

  Subject(Class<T> model) {
    this.model = model;
  }

  abstract JsonNode tree();

  /**
   * Returns the object's namespace. This is empty for a cluster-scoped object, except that for a
   * Namespace it is the Namespace's own name.
   */
  public abstract String namespace();

  /**
   * Returns the object as JSON, with every field, including those that the Java model does not
   * know.
   */
  public JsonNode json() {
    return tree();
  }

  /** Returns a typed copy of the object. Edits to the copy have no effect. */
  public T read() {
    return Trees.bind(tree(), model);
  }

  /**
   * Returns the object's name, which is empty while an object with {@code generateName} is being
   * mutated.
   */
  public String name() {
    return tree().path("metadata").path("name").asText("");
  }

  /** Returns whether the object has the label, even with an empty value. */
  public boolean hasLabel(String key) {
    return label(key).isPresent();
  }

  /** Returns the label's value, or empty if the object lacks the label. */
  public Optional<String> label(String key) {
    return text(tree().path("metadata").path("labels").path(key));
  }

  /** Returns whether the object has the annotation, even with an empty value. */
  public boolean hasAnnotation(String key) {
    return annotation(key).isPresent();
  }

  /** Returns the annotation's value, or empty if the object lacks the annotation. */
  public Optional<String> annotation(String key) {
    return text(tree().path("metadata").path("annotations").path(key));
  }

  /**
   * Returns one value of a Secret, decoded from Base64. The value is bytes, since it need not be
   * text.
   */
  public Optional<byte[]> secretData(String key) {
    requireSecret();
    return text(tree().path("data").path(key)).map(Base64.getDecoder()::decode);
  }

  /** The init, regular and ephemeral containers of a pod, or of a workload's pod template. */
  public List<? extends JsonNode> containers() {
    var spec = json().path("spec");
    spec = spec.has("jobTemplate") ? spec.path("jobTemplate").path("spec") : spec;
    spec = spec.has("template") ? spec.path("template").path("spec") : spec;
    var containers = new ArrayList<JsonNode>();
    for (var list : CONTAINER_LISTS) {
      spec.path(list).forEach(containers::add);
    }
    return containers;
  }

  void requireSecret() {
    var kind = tree().path("kind").asText();
    if (!kind.equals("Secret")) {
      throw new IllegalStateException("A " + kind + " has no Secret data");
    }
  }

  private static Optional<String> text(JsonNode value) {
    return Optional.ofNullable(value.textValue());
  }
}
