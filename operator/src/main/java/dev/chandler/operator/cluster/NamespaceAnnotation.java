package dev.chandler.operator.cluster;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import org.jspecify.annotations.Nullable;

/** An annotation that the operator keeps on namespaces, and writes by compare-and-set. */
public record NamespaceAnnotation(KubernetesClient client, String name) {

  /**
   * Writes the annotation unless the namespace has changed since it was read, and returns whether
   * it did.
   *
   * @param value null to remove the annotation
   * @throws KubernetesClientException if the write fails for any other reason
   */
  public boolean setIfUnchanged(Namespace namespace, @Nullable String value) {
    var patch = JsonNodeFactory.instance.objectNode();
    patch
        .withObject("/metadata")
        .put("resourceVersion", namespace.getMetadata().getResourceVersion())
        .putObject("annotations")
        .put(name, value);
    try {
      client.resource(namespace).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      return false;
    }
  }
}
