package dev.chandler.cli.apply;

import dev.chandler.api.Annotations;
import dev.chandler.core.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Asks the operator to reconcile an object now. */
public final class ReconcileTrigger {
  private ReconcileTrigger() {}

  /** Requests the reconcile, and adds these annotations in the same write. */
  public static <T extends HasMetadata> T send(
      KubernetesClient client, T object, Map<String, String> annotations) {
    var all = new HashMap<>(annotations);
    all.put(Annotations.RECONCILE, Instant.now().toString());
    return client
        .resource(object)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            Json.write(Map.of("metadata", Map.of("annotations", all))));
  }
}
