package dev.chandler.sdk;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** An object on its way into the cluster. */
public final class Mutation<T extends HasMetadata> {
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  private final Class<T> kind;
  private final String namespace;
  private final ObjectNode json;

  Mutation(Class<T> kind, String namespace, ObjectNode json) {
    this.kind = kind;
    this.namespace = namespace;
    this.json = json;
  }

  /** The request's namespace. The object's own may still be empty. */
  public String namespace() {
    return namespace;
  }

  /** The object, to edit in place. It keeps every field, known to this release or not. */
  public ObjectNode json() {
    return json;
  }

  /** A typed copy, for reading. Edits to it have no effect. */
  public T read() {
    return SERIALIZATION.convertValue(json, kind);
  }
}
