package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;

/** A stored object that a watch has seen. Edits to it go nowhere. */
public final class Change<T extends HasMetadata> extends Subject<T> {
  private final Phase phase;
  private final JsonNode object;

  Change(Class<T> model, Phase phase, JsonNode object) {
    super(model);
    this.phase = phase;
    this.object = object.deepCopy();
  }

  /**
   * The namespace that filters see: the object's, or a Namespace's own name.
   *
   * @hidden
   */
  public static String namespaceOf(JsonNode object) {
    return object.path("metadata").path(isNamespace(object) ? "name" : "namespace").asText("");
  }

  static boolean isNamespace(JsonNode object) {
    return object.path("kind").asText().equals("Namespace")
        && object.path("apiVersion").asText().equals("v1");
  }

  /** What happened to it. For {@code reconcile}, the latest of the changes that were merged. */
  public Phase phase() {
    return phase;
  }

  @Override
  public String namespace() {
    return namespaceOf(object);
  }

  /** Put this on what you create for the object, and that is deleted with it. */
  public OwnerReference asOwner() {
    return new OwnerReferenceBuilder()
        .withApiVersion(object.path("apiVersion").asText())
        .withKind(object.path("kind").asText())
        .withName(name())
        .withUid(object.path("metadata").path("uid").asText())
        .build();
  }

  @Override
  JsonNode tree() {
    return object;
  }
}
