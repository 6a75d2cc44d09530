package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;

/**
 * A change to a stored object, as seen by a watch. Edits to the object are not written back to the
 * cluster.
 */
public final class Change<T extends HasMetadata> extends Subject<T> {
  private final Phase phase;
  private final JsonNode object;

  Change(Class<T> model, Phase phase, JsonNode object) {
    super(model);
    this.phase = phase;
    this.object = object.deepCopy();
  }

  /**
   * Returns the namespace that filters match against: the object's namespace or, for a Namespace,
   * its own name.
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

  /**
   * Returns what happened to the object. For {@code reconcile}, this is the latest of the changes
   * that were queued.
   */
  public Phase phase() {
    return phase;
  }

  @Override
  public String namespace() {
    return namespaceOf(object);
  }

  /**
   * Returns an owner reference to the object. Put it on the objects that you create for this one,
   * so that Kubernetes deletes them with it.
   */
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
