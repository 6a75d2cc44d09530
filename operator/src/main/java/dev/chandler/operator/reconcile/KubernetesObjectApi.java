package dev.chandler.operator.reconcile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ObjectApi;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.runtime.json.TolerantSerialization;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the reconciler's calls with a Kubernetes client. */
public record KubernetesObjectApi(KubernetesClient client) implements ObjectApi {
  @Override
  public <S> Optional<StoredObject<S>> fetch(KindType<S, ?> kind, ObjectKey key) {
    var objects =
        client.genericKubernetesResources(
            ResourceDefinitionContext.fromResourceType(kind.objectType()));
    var json = client.getKubernetesSerialization();
    return Optional.ofNullable(
            (kind.isCloud() ? objects.inNamespace(key.namespace()) : objects)
                .withName(key.name())
                .get())
        .map(
            generic -> {
              var object = json.convertValue(generic, kind.objectType());
              return new StoredObject<>(
                  kind,
                  object,
                  json.convertValue(generic, JsonNode.class).path("spec"),
                  TolerantSerialization.unreadable(object));
            });
  }

  @Override
  public void writeStatus(ChandlerObject<?> object, Status status) {
    var patch =
        List.of(
            Map.of("op", "test", "path", "/metadata/uid", "value", object.getMetadata().getUid()),
            Map.of("op", "add", "path", "/status", "value", status));
    client
        .resource(object)
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON), Json.write(patch));
  }

  @Override
  public void setFinalizers(ChandlerObject<?> object, List<String> finalizers) {
    var metadata =
        Map.of(
            "resourceVersion", object.getMetadata().getResourceVersion(), "finalizers", finalizers);
    client
        .resource(object)
        .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("metadata", metadata)));
  }

  @Override
  public void deleteUnchanged(ChandlerObject<?> object) {
    client.resource(object).lockResourceVersion(object.getMetadata().getResourceVersion()).delete();
  }

  @Override
  public Optional<CleanupRequest> cleanupRequest(ObjectKey key) {
    return Optional.ofNullable(
        client
            .resources(CleanupRequest.class)
            .inNamespace(key.namespace())
            .withName(key.name())
            .get());
  }

  @Override
  public void removeAnnotation(ChandlerObject<?> object, String name) {
    var patch = JsonNodeFactory.instance.objectNode();
    patch.withObject("/metadata/annotations").putNull(name);
    client.resource(object).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
  }

  @Override
  public Optional<Instant> crdCreated(KindType<?, ?> kind) {
    return Optional.ofNullable(
            client
                .apiextensions()
                .v1()
                .customResourceDefinitions()
                .withName(kind.plural() + "." + Api.GROUP)
                .get())
        .filter(it -> !it.isMarkedForDeletion())
        .map(it -> Instant.parse(it.getMetadata().getCreationTimestamp()));
  }
}
