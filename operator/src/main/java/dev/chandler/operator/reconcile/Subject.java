package dev.chandler.operator.reconcile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.ManagedSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.sdk.json.TolerantSerialization;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Optional;
import java.util.function.Function;

/**
 * An object as the API server has it now.
 *
 * @param written its spec without the built-in defaults, which the typed one has, and which would
 *     hide a Preset's
 */
record Subject<S>(KindType<S, ?> kind, ChandlerObject<S> object, JsonNode written) {
  static <S> Optional<Subject<S>> fetch(
      KindType<S, ?> kind, ObjectKey key, KubernetesClient client) {
    var objects =
        client.genericKubernetesResources(
            ResourceDefinitionContext.fromResourceType(kind.objectType()));
    var json = client.getKubernetesSerialization();
    return Optional.ofNullable(
            (kind.isCloud() ? objects.inNamespace(key.namespace()) : objects)
                .withName(key.name())
                .get())
        .map(
            it ->
                new Subject<>(
                    kind,
                    json.convertValue(it, kind.objectType()),
                    json.convertValue(it, JsonNode.class).path("spec")));
  }

  /**
   * Makes a pass. If the spec could be read only in part, it is the pass of a suspended object,
   * which keeps its Secrets and loses access that it may no longer have, but does not follow its
   * spec.
   *
   * @throws Failure after that, saying what cannot be read
   */
  Progress pass(Function<Subject<S>, Progress> pass) {
    var unreadable = TolerantSerialization.unreadable(object);
    if (unreadable.isEmpty()) {
      return pass.apply(this);
    }
    if (object.getSpec() instanceof ManagedSpec spec) {
      object.setSpec(
          Json.convert(Json.convert(spec, ObjectNode.class).put("suspend", true), kind.specType()));
      var _ = pass.apply(this);
    }
    throw Failure.permanent(
        Reason.InvalidSpec, unreadable.get(), "Mend the spec; until then none of it is applied.");
  }
}
