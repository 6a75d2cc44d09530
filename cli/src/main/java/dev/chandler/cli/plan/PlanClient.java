package dev.chandler.cli.plan;

import dev.chandler.api.Api;
import dev.chandler.api.PlanRequest;
import dev.chandler.cli.apply.AbsentNamespace;
import dev.chandler.cli.apply.Applier;
import dev.chandler.core.CommandFailure;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.KubernetesClientTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Sends PlanRequests to the operator, and waits for the results. */
public record PlanClient(KubernetesClient client, List<Manifest> manifests, Duration timeout) {
  /** Plans one object of a namespace that exists. */
  public PlanRequest.Result ask(String namespace, PlanRequest.Proposal object) {
    return ask(new PlanQuery(namespace, List.of(object), List.of())).getFirst();
  }

  /** Reads a Namespace, or one of Chandler's cluster-scoped objects. */
  Optional<HasMetadata> liveObject(Manifest manifest) {
    var kind = manifest.kindType().orElse(null);
    return kind == null
        ? Optional.ofNullable(client.namespaces().withName(manifest.name()).get())
        : Optional.ofNullable(client.resources(kind.objectType()).withName(manifest.name()).get());
  }

  /** Returns a result for each of the query's objects. */
  List<PlanRequest.Result> ask(PlanQuery question) {
    var request = client.resource(create(question));
    try {
      return request
          .waitUntilCondition(
              it -> it != null && it.getStatus() != null, timeout.toSeconds(), TimeUnit.SECONDS)
          .getStatus()
          .results()
          .subList(0, question.objects().size());
    } catch (KubernetesClientTimeoutException e) {
      throw new CommandFailure("the operator did not answer in time. Is it running?");
    } finally {
      request.delete();
    }
  }

  /**
   * Creates the PlanRequest. It goes in Chandler's own namespace if the query is privileged, or if
   * the objects' namespace does not exist yet.
   */
  private PlanRequest create(PlanQuery question) {
    var name = question.namespace();
    var objects = Stream.concat(question.objects().stream(), question.beside().stream()).toList();
    if (question.isPrivileged()) {
      var labels =
          Optional.ofNullable(client.namespaces().withName(name).get())
              .map(it -> it.getMetadata().getLabels())
              .or(() -> declaredLabels(name))
              .orElseThrow(new AbsentNamespace(name)::failure);
      return sendFor(name, labels, objects);
    }
    try {
      return send(name, new PlanRequest.Spec(objects, null));
    } catch (KubernetesClientException e) {
      if (name.equals(Api.ADDON_NAMESPACE) && e.getCode() == 404) {
        throw new CommandFailure(
            "add-ons are not enabled in this cluster. See --addons of chandler manifests, or of chandler sandbox up");
      }
      if (e.getCode() == 404) {
        return sendForAbsent(name, objects);
      }
      if (!Applier.isDenialOfRight(ClusterOptions.describe(e))
          || List.of(Api.NAMESPACE, Api.ADDON_NAMESPACE).contains(name)) {
        throw e;
      }
      return sendAfterDenial(name, objects, e);
    }
  }

  /** RBAC answers before the namespace is looked for, and an absent one has no RoleBinding. */
  private PlanRequest sendAfterDenial(
      String namespace, List<PlanRequest.Proposal> objects, KubernetesClientException denial) {
    try {
      if (client.namespaces().withName(namespace).get() == null) {
        return sendForAbsent(namespace, objects);
      }
    } catch (KubernetesClientException e) {
      if (!Applier.isDenialOfRight(ClusterOptions.describe(e))) {
        throw e;
      }
      throw new CommandFailure(
          "%s. If namespace %s does not exist yet, you need its Namespace among the files, get on namespaces, and the right to plan in %s"
              .formatted(ClusterOptions.describe(denial), namespace, Api.NAMESPACE));
    }
    throw denial;
  }

  private PlanRequest sendForAbsent(String namespace, List<PlanRequest.Proposal> objects) {
    var labels = declaredLabels(namespace).orElseThrow(new AbsentNamespace(namespace)::failure);
    return sendFor(namespace, labels, objects);
  }

  private PlanRequest sendFor(
      String namespace, Map<String, String> labels, List<PlanRequest.Proposal> objects) {
    return send(
        Api.NAMESPACE,
        new PlanRequest.Spec(objects, new PlanRequest.NewNamespace(namespace, labels)));
  }

  private Optional<Map<String, String>> declaredLabels(String namespace) {
    return manifests.stream()
        .filter(it -> it.kind().equals("Namespace") && it.name().equals(namespace))
        .findFirst()
        .map(
            declared -> {
              var labels = new HashMap<>(Map.of("kubernetes.io/metadata.name", namespace));
              declared
                  .tree()
                  .at("/metadata/labels")
                  .forEachEntry((key, value) -> labels.putIfAbsent(key, value.asText()));
              return labels;
            });
  }

  /**
   * Sends the request under a name chosen here, so that a retried create does not make a second
   * request.
   */
  private PlanRequest send(String namespace, PlanRequest.Spec question) {
    var request = new PlanRequest();
    request.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(namespace)
            .withName("plan-" + UUID.randomUUID())
            .build());
    request.setSpec(question);
    return client.resource(request).createOr(_ -> request);
  }
}
