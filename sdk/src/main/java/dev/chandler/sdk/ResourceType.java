package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import java.util.Objects;

/**
 * A kind of object, as the API server names it.
 *
 * @param apiVersion such as {@code v1} or {@code example.com/v1}
 * @param plural the resource's name, as {@code kubectl api-resources} lists it
 */
public record ResourceType(String apiVersion, String kind, String plural, boolean isNamespaced) {
  public ResourceType {
    if (!apiVersion.matches("([a-z0-9.-]+/)?[a-z0-9]+")
        || !kind.matches("[A-Za-z][A-Za-z0-9-]*")
        || !plural.matches("[a-z][a-z0-9-]*")) {
      throw new IllegalArgumentException(
          "A type must be named like (\"example.com/v1\", \"Widget\", \"widgets\"), with no wildcard, but is: (%s, %s, %s)"
              .formatted(apiVersion, kind, plural));
    }
  }

  /**
   * Returns the type of a fabric8 model, or of a custom resource class that has {@code @Group} and
   * {@code @Version} annotations.
   */
  public static ResourceType of(Class<? extends HasMetadata> model) {
    if (HasMetadata.getVersion(model) == null) {
      throw new IllegalArgumentException(
          model.getName() + " has no @Version and @Group. Add them, or pass a ResourceType too");
    }
    return new ResourceType(
        HasMetadata.getApiVersion(model),
        HasMetadata.getKind(model),
        HasMetadata.getPlural(model),
        Namespaced.class.isAssignableFrom(model));
  }

  /** Returns a type whose objects are namespaced. */
  public static ResourceType namespaced(String apiVersion, String kind, String plural) {
    return new ResourceType(apiVersion, kind, plural, true);
  }

  /** Returns a type whose objects are cluster-scoped. */
  public static ResourceType clusterScoped(String apiVersion, String kind, String plural) {
    return new ResourceType(apiVersion, kind, plural, false);
  }

  /** Returns the API group, which is empty for the core group. */
  public String group() {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  /** Returns the API version without the group, such as {@code v1}. */
  public String version() {
    return apiVersion.substring(apiVersion.indexOf('/') + 1);
  }

  /** Whether an object is of this type. */
  public boolean describes(JsonNode object) {
    return Objects.equals(object.path("kind").textValue(), kind)
        && Objects.equals(object.path("apiVersion").textValue(), apiVersion);
  }

  /**
   * Returns the API path that lists this type's objects in a namespace, or in all namespaces if
   * {@code namespace} is empty.
   *
   * @hidden
   */
  public String path(String namespace) {
    return (group().isEmpty() ? "/api/" : "/apis/")
        + apiVersion
        + (isNamespaced && !namespace.isEmpty() ? "/namespaces/" + namespace : "")
        + "/"
        + plural;
  }

  boolean isPod() {
    return apiVersion.equals("v1") && kind.equals("Pod");
  }
}
