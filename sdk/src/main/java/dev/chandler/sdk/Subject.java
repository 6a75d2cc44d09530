package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** The object that a callback is about. It stays JSON until {@link #read} asks for more. */
public abstract sealed class Subject<T extends HasMetadata> permits Incoming, Change {
  private static final List<String> CONTAINER_LISTS =
      List.of("initContainers", "containers", "ephemeralContainers");

  final Class<T> model;

  Subject(Class<T> model) {
    this.model = model;
  }

  abstract JsonNode tree();

  /** Empty for a cluster-scoped object; a Namespace's own name. */
  public abstract String namespace();

  /** The object, with every field, known to this release or not. */
  public JsonNode json() {
    return tree();
  }

  /** A typed copy, for reading. Edits to it have no effect. */
  public T read() {
    return Trees.bind(tree(), model);
  }

  /** Empty while an object with {@code generateName} is being mutated. */
  public String name() {
    return tree().path("metadata").path("name").asText("");
  }

  /** Whether it has the label, even with an empty value. */
  public boolean hasLabel(String key) {
    return label(key).isPresent();
  }

  /** A label's value, if it has that label. */
  public Optional<String> label(String key) {
    return text(tree().path("metadata").path("labels").path(key));
  }

  /** Whether it has the annotation, even with an empty value. */
  public boolean hasAnnotation(String key) {
    return annotation(key).isPresent();
  }

  /** An annotation's value, if it has that annotation. */
  public Optional<String> annotation(String key) {
    return text(tree().path("metadata").path("annotations").path(key));
  }

  /** One value of a Secret, decoded, whether it is text or not. */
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
