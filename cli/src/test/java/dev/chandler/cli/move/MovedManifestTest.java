package dev.chandler.cli.move;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Annotations;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MovedManifestTest {
  private static GenericKubernetesResource object(String kind, String spec) {
    return new KubernetesSerialization()
        .unmarshal(
            "---\n{apiVersion: chandler.dev/v1, kind: %s, metadata: {namespace: shop, name: old, annotations: {chandler.dev/approve: abc, team: shop}}, spec: %s}"
                .formatted(kind, spec),
            GenericKubernetesResource.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Identity        | shop    | {}                                                  | {serviceAccount: old}
          Identity        | billing | {serviceAccount: a, access: [{bucket: a, level: Read}]} | {serviceAccount: a, access: [{bucket: shop/a, level: Read}]}
          Queue           | billing | {subscriptions: [{topic: billing/a}, {bucket: b}]}  | {subscriptions: [{topic: a}, {bucket: shop/b}]}
          LogicalDatabase | billing | {server: pg}                                        | {server: shop/pg}
          Database        | billing | {engine: mysql, replicaOf: mysql}                   | {engine: mysql, replicaOf: mysql}
          Bucket          | billing | {kmsKey: resource/key}                              | {kmsKey: resource/key}
          """)
  void theNewSpecMeansWhatTheOldOneDid(String kind, String namespace, String before, String after) {
    var moved =
        new MovedManifest<>(
                AllKinds.OFFLINE.get(kind),
                object(kind, before),
                new ObjectKey(kind, namespace, "new"))
            .build();

    assertThat(Json.convert(moved.<Object>get("spec"), JsonNode.class))
        .isEqualTo(Json.convert(object(kind, after).<Object>get("spec"), JsonNode.class));
    assertThat(moved.getMetadata().getAnnotations())
        .isEqualTo(
            Map.of(
                "team",
                "shop",
                Annotations.MOVED_FROM,
                namespace.equals("shop") ? "old" : "shop/old"));
  }
}
