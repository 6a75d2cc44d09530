package dev.chandler.cli.move;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Ascii;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.api.SharedSpec;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.rollout.ArgoRollout;
import dev.chandler.operator.rollout.Workload;
import dev.chandler.operator.wiring.PodBinding;
import dev.chandler.operator.wiring.PodBindingRequest;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Rewrites {@code chandler.dev/uses} in the workloads that name an object which has moved. Each
 * binding keeps its name, and so its folder and its variables.
 */
record WorkloadReferences(KubernetesClient client, ObjectKey from, ChandlerObject<?> moved) {
  List<Rewrite> rewrite() {
    var visible = new Visible(client, from, ObjectKey.of(moved));
    return Stream.concat(Workload.TYPES.stream(), Stream.of(CronJob.class, ArgoRollout.class))
        .flatMap(type -> visible.list(type).stream())
        .flatMap(this::rewrite)
        .toList();
  }

  private Stream<Rewrite> rewrite(GenericKubernetesResource workload) {
    var path =
        workload.getKind().equals("CronJob") ? "/spec/jobTemplate/spec/template" : "/spec/template";
    var template =
        client.getKubernetesSerialization().convertValue(workload, JsonNode.class).at(path);
    return Stream.concat(
        inUses(workload, path, template).stream(), inSpec(ObjectKey.of(workload), template));
  }

  private Optional<Rewrite> inUses(
      GenericKubernetesResource workload, String path, JsonNode template) {
    var key = ObjectKey.of(workload);
    var to = ObjectKey.of(moved);
    var uses = usesOf(template, key.namespace());
    var old =
        uses.stream().filter(it -> it.keyIn(key.namespace()).equals(from)).findFirst().orElse(null);
    if (old == null) {
      return Optional.empty();
    }
    var change = "write " + entry(old.binding(), to, key.namespace()) + " in " + Annotations.USES;
    if (!key.namespace().equals(to.namespace())) {
      if (!AllKinds.SHARED_KEYS.containsKey(to.kind())) {
        return Optional.of(
            Rewrite.left(
                key,
                "move it to namespace " + to.namespace(),
                "a pod cannot use another namespace's " + to.kind()));
      }
      if (key.namespace().equals(from.namespace()) && !isSharedWith(key.namespace())) {
        return Optional.of(
            Rewrite.left(
                key, change, "spec.sharedWith of " + to + " must first select its namespace"));
      }
    }
    var text =
        uses.stream()
            .map(
                it -> {
                  var used = it.keyIn(key.namespace());
                  return entry(it.binding(), used.equals(from) ? to : used, key.namespace());
                })
            .collect(joining(", "));
    var patch =
        JsonNodeFactory.instance
            .objectNode()
            .put(path + "/metadata/annotations/" + Annotations.USES.replace("/", "~1"), text);
    return Optional.of(Rewrite.attempt(client, workload, change, patch));
  }

  /** A Secret that a pod's spec names may be used in ways that only its author knows. */
  private Stream<Rewrite> inSpec(ObjectKey workload, JsonNode template) {
    var options = requireNonNullElse(((CloudSpec) moved.getSpec()).secret(), SecretOptions.NONE);
    var to = ObjectKey.of(moved);
    var kept =
        to.namespace().equals(from.namespace())
            ? options.secrets(to.kind(), to.name())
            : List.<String>of();
    return options.secrets(from.kind(), from.name()).stream()
        .filter(_ -> workload.namespace().equals(from.namespace()))
        .filter(it -> !kept.contains(it))
        .filter(
            it ->
                Workload.secretsIn(template).contains(it)
                    || usesOf(template, workload.namespace()).stream()
                        .anyMatch(
                            use ->
                                use.keyIn(workload.namespace())
                                    .equals(ObjectKey.secret(from.namespace(), it))))
        .map(it -> Rewrite.left(workload, "stop using Secret " + it, "it goes with " + from));
  }

  private boolean isSharedWith(String namespace) {
    var selector = moved.getSpec() instanceof SharedSpec shared ? shared.sharedNamespaces() : null;
    try {
      return selector != null
          && selector.matches(
              client.namespaces().withName(namespace).require().getMetadata().getLabels());
    } catch (KubernetesClientException mayNotReadIt) {
      return false;
    }
  }

  private static List<PodBinding> usesOf(JsonNode template, String namespace) {
    try {
      return PodBindingRequest.of(template, namespace).uses();
    } catch (PodBindingRequest.Invalid getsNoPods) {
      return List.of();
    }
  }

  private static String entry(String binding, ObjectKey used, String namespace) {
    return (binding.equals(used.name()) ? "" : binding + "=")
        + Ascii.toLowerCase(used.kind())
        + "/"
        + MoveIntent.spelled(used, namespace);
  }
}
