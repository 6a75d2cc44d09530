package dev.chandler.bench.preview;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.aws.sql.SqlLogin;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientTimeoutException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The objects of one namespace. */
record Tenant(KubernetesClient client, String namespace) {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  void createNamespace(Map<String, String> labels) {
    var metadata = new ObjectMetaBuilder().withName(namespace).withLabels(labels).build();
    client.resource(new NamespaceBuilder().withMetadata(metadata).build()).create();
  }

  /** Creates the objects of a file among this benchmark's resources. */
  void declare(String file) {
    try {
      var text = Resources.toString(Resources.getResource("preview/" + file), UTF_8);
      for (var document : new SourceFile(file, text).documents(new ArrayList<>())) {
        client.resource(document.tree().toString()).inNamespace(namespace).create();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until one of Chandler's objects is Ready, or a Deployment has its pod running. */
  void awaitReady(Class<? extends HasMetadata> type, String name) {
    await(
        type,
        name,
        "Ready",
        it ->
            switch (it) {
              case ChandlerObject<?> object -> object.currently(Status.READY);
              case Deployment deployment ->
                  deployment.getStatus() != null
                      && Objects.equals(deployment.getStatus().getAvailableReplicas(), 1);
              case null, default -> false;
            });
  }

  void awaitGone(Class<? extends HasMetadata> type, String name) {
    await(type, name, "gone", Objects::isNull);
  }

  private <T extends HasMetadata> void await(
      Class<T> type, String name, String state, Predicate<@Nullable HasMetadata> condition) {
    var resource = client.resources(type).inNamespace(namespace).withName(name);
    try {
      var _ = resource.waitUntilCondition(condition::test, TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (KubernetesClientTimeoutException e) {
      var object = client.getKubernetesSerialization().convertValue(resource.get(), JsonNode.class);
      throw new IllegalStateException(
          "%s %s/%s is not %s: %s"
              .formatted(type.getSimpleName(), namespace, name, state, object.path("status")),
          e);
    }
  }

  Map<String, String> secret(String kind, String name) {
    return Secrets.content(
        client.secrets().inNamespace(namespace).withName(Api.filesSecret(kind, name)).require());
  }

  Sql sql(String kind, String name) {
    return new Sql(SqlLogin.of(secret(kind, name)));
  }
}
