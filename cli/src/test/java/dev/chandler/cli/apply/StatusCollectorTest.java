package dev.chandler.cli.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Bucket;
import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.reconciler.cluster.ObjectLookup;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatusCollectorTest {
  private static final ObjectLookup NOTHING_ELSE =
      new ObjectLookup() {
        @Override
        public Optional<ChandlerObject<?>> object(
            KindType<?, ?> kind, String namespace, String name) {
          return Optional.empty();
        }

        @Override
        public Optional<ConfigMap> configMap(String namespace, String name) {
          return Optional.empty();
        }

        @Override
        public Optional<Secret> secret(String namespace, String name) {
          return Optional.empty();
        }
      };

  @Test
  void aRunningWorkloadIsReadyWhileItsObjectsAreAvailable() {
    assertThat(rowOfDeployment(deployment(2), bucket("Available")))
        .isEqualTo("Ready: 2/2 pods ready");
  }

  @Test
  void aRunningWorkloadIsNotReadyOnceItsObjectIsDeleted() {
    assertThat(rowOfDeployment(deployment(2)))
        .isEqualTo("Waiting: 2/2 pods ready; Bucket uploads does not exist in namespace shop");
  }

  @Test
  void aRunningWorkloadIsNotReadyOnceItsObjectIsBroken() {
    assertThat(rowOfDeployment(deployment(2), bucket("Stalled")))
        .isEqualTo("Stalled: 2/2 pods ready; Bucket uploads is stalled; its status says why");
  }

  @Test
  void aWorkloadThatIsScaledToZeroNeedsNothing() {
    assertThat(rowOfDeployment(deployment(0))).isEqualTo("Ready: 0/0 pods ready");
  }

  @Test
  void aHiddenVariableIsAWarningUnderItsWorkload() {
    var app = deployment(2);
    var template = app.getSpec().getTemplate();
    template.getMetadata().getAnnotations().put("chandler.dev/env", "B=uploads.bucket");
    template.getSpec().getContainers().getFirst().getEnv().add(new EnvVar("B", "own", null));
    var listed = List.<HasMetadata>of(app, bucket("Available"));

    var row = new StatusCollector(new ListedLookup(listed, NOTHING_ELSE)).graph(listed).getLast();

    assertThat(row.state()).isEqualTo(Row.State.Ready);
    assertThat(Json.read(Row.json(List.of(row))).at("/items/0/warnings/0").asText())
        .startsWith("container app gets B from its own env, not from Bucket uploads");
  }

  private static String rowOfDeployment(HasMetadata... objects) {
    var listed = List.of(objects);
    var row = new StatusCollector(new ListedLookup(listed, NOTHING_ELSE)).rows(listed).getLast();
    return row.state() + ": " + row.message();
  }

  private static Deployment deployment(int replicas) {
    return new KubernetesSerialization()
        .unmarshal(
            """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: app, namespace: shop, generation: 1}
            spec:
              replicas: %1$d
              template:
                metadata: {annotations: {chandler.dev/uses: bucket/uploads}}
                spec: {containers: [{name: app, image: app}]}
            status: {observedGeneration: 1, replicas: %1$d, updatedReplicas: %1$d, readyReplicas: %1$d}
            """
                .formatted(replicas),
            Deployment.class);
  }

  private static Bucket bucket(String condition) {
    return new KubernetesSerialization()
        .unmarshal(
            """
            apiVersion: chandler.dev/v1
            kind: Bucket
            metadata: {name: uploads, namespace: shop, generation: 1}
            spec: {}
            status:
              observedGeneration: 1
              conditions:
                - {type: %s, status: "True", reason: Any, message: any, observedGeneration: 1, lastTransitionTime: "2026-01-01T00:00:00Z"}
            """
                .formatted(condition),
            Bucket.class);
  }
}
