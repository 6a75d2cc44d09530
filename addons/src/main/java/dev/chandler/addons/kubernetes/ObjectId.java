package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * Names an object of any kind.
 *
 * @param namespace empty if its kind has none
 */
public record ObjectId(String apiVersion, String kind, String namespace, String name) {
  public static ObjectId of(JsonNode object) {
    return new ObjectId(
        object.path("apiVersion").asText(),
        object.path("kind").asText(),
        object.at("/metadata/namespace").asText(""),
        object.at("/metadata/name").asText());
  }

  public static ObjectId namespace(String name) {
    return new ObjectId("v1", "Namespace", "", name);
  }

  public String group() {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  /** Returns a key that is the same for every API version of the object. */
  public String key() {
    return group() + " " + this;
  }

  @JsonIgnore
  public boolean isCrd() {
    return kind.equals("CustomResourceDefinition") && group().equals("apiextensions.k8s.io");
  }

  /** Whether the object's kind comes from a CRD, judging by the name of its API group. */
  @JsonIgnore
  public boolean isCustom() {
    return group().contains(".")
        && (!group().endsWith(".k8s.io") || group().matches("(gateway|snapshot)\\..*"));
  }

  /** Returns an object that has only this apiVersion, kind, namespace and name. */
  public ObjectNode blank() {
    var object =
        JsonNodeFactory.instance.objectNode().put("apiVersion", apiVersion).put("kind", kind);
    var metadata = object.putObject("metadata").put("name", name);
    if (!namespace.isEmpty()) {
      metadata.put("namespace", namespace);
    }
    return object;
  }

  @Override
  public String toString() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }
}
