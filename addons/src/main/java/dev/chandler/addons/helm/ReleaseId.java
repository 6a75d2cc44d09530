package dev.chandler.addons.helm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** The namespace and name of a Helm release. */
public record ReleaseId(String namespace, String name) {
  private static final String NAME = "meta.helm.sh/release-name";
  private static final String NAMESPACE = "meta.helm.sh/release-namespace";

  /** Returns the release that an object belongs to according to Helm's annotations, if any. */
  static Optional<ReleaseId> of(JsonNode live) {
    var annotations = live.at("/metadata/annotations");
    return Optional.of(
            new ReleaseId(annotations.path(NAMESPACE).asText(), annotations.path(NAME).asText()))
        .filter(it -> !it.name().isEmpty());
  }

  boolean owns(JsonNode live) {
    return of(live).equals(Optional.of(this));
  }

  /**
   * Returns a copy of an object with the label and annotations that Helm adds when it applies it.
   */
  ObjectNode marked(ObjectNode object) {
    var copy = object.deepCopy();
    var metadata = copy.withObjectProperty("metadata");
    metadata.withObjectProperty("labels").put("app.kubernetes.io/managed-by", "Helm");
    metadata.withObjectProperty("annotations").put(NAME, name).put(NAMESPACE, namespace);
    return copy;
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
