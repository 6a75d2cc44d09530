package dev.chandler.cli.move;

import dev.chandler.manifests.ObjectKey;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lists objects in every namespace or, if the caller may not, in those of a move. */
record Visible(KubernetesClient client, ObjectKey from, ObjectKey to) {
  List<GenericKubernetesResource> list(Class<? extends HasMetadata> type) {
    var objects =
        client.genericKubernetesResources(ResourceDefinitionContext.fromResourceType(type));
    var found =
        unlessDenied(() -> objects.inAnyNamespace().list().getItems())
            .orElseGet(
                () ->
                    Stream.of(from.namespace(), to.namespace())
                        .distinct()
                        .flatMap(
                            it ->
                                unlessDenied(() -> objects.inNamespace(it).list().getItems())
                                    .stream())
                        .flatMap(List::stream)
                        .toList());
    // The items of a built-in kind's list do not say what they are.
    found.forEach(
        it -> {
          it.setKind(HasMetadata.getKind(type));
          it.setApiVersion(HasMetadata.getApiVersion(type));
        });
    return found.stream().filter(it -> !it.isMarkedForDeletion()).toList();
  }

  private static <T> Optional<T> unlessDenied(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN
          && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
