package dev.chandler.sdk.watch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.runtime.json.Trees;
import dev.chandler.runtime.store.SharedSecret;
import dev.chandler.sdk.ResourceType;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Adds one finalizer to objects of one type, and removes it. Other finalizers are left as they are.
 */
public record Finalizers(KubernetesClient client, ResourceType type, String finalizer) {
  /** Removes the finalizer from every object, and returns how many objects had it. */
  public int releaseAll() {
    List<GenericKubernetesResource> all;
    try {
      all = (type.isNamespaced() ? objects().inAnyNamespace().list() : objects().list()).getItems();
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        return 0;
      }
      throw e;
    }
    var held = all.stream().filter(it -> it.hasFinalizer(finalizer)).toList();
    held.forEach(it -> set(Trees.of(it), false));
    return held.size();
  }

  /** Whether the stored object still has this object's uid, and has the finalizer. */
  boolean isOn(JsonNode object) {
    var live = resource(object).get();
    return live != null && isSame(live, object) && live.hasFinalizer(finalizer);
  }

  void set(JsonNode object, boolean present) {
    var resource = resource(object);
    var _ =
        SharedSecret.retryingConflicts(
            () -> {
              var live = resource.get();
              if (live == null
                  || !isSame(live, object)
                  || live.hasFinalizer(finalizer) == present
                  || (present && live.isMarkedForDeletion())) {
                return false;
              }
              var finalizers = new ArrayList<>(live.getFinalizers());
              var _ = present ? finalizers.add(finalizer) : finalizers.remove(finalizer);
              var metadata =
                  Map.of(
                      "resourceVersion",
                      live.getMetadata().getResourceVersion(),
                      "finalizers",
                      finalizers);
              resource.patch(
                  PatchContext.of(PatchType.JSON_MERGE),
                  Trees.JSON.valueToTree(Map.of("metadata", metadata)).toString());
              return true;
            });
  }

  private static boolean isSame(GenericKubernetesResource live, JsonNode object) {
    return live.getMetadata().getUid().equals(object.path("metadata").path("uid").asText());
  }

  private Resource<GenericKubernetesResource> resource(JsonNode object) {
    var metadata = object.path("metadata");
    return (type.isNamespaced()
            ? objects().inNamespace(metadata.path("namespace").asText())
            : objects())
        .withName(metadata.path("name").asText());
  }

  private MixedOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      objects() {
    return client.genericKubernetesResources(
        new ResourceDefinitionContext.Builder()
            .withGroup(type.group())
            .withVersion(type.version())
            .withKind(type.kind())
            .withPlural(type.plural())
            .withNamespaced(type.isNamespaced())
            .build());
  }
}
