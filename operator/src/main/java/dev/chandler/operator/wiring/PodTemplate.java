package dev.chandler.operator.wiring;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.Kiam;
import dev.chandler.aws.identity.CredentialFiles;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A workload's pod template, or a Pod itself.
 *
 * @param path the template's path in the workload; empty for a Pod
 */
public record PodTemplate(String path, JsonNode pod) {
  public static Optional<PodTemplate> of(JsonNode workload) {
    return Stream.of("spec.template", "spec.jobTemplate.spec.template", "")
        .filter(path -> !path.isEmpty() || workload.path("kind").asText().equals("Pod"))
        .map(
            path ->
                new PodTemplate(
                    path, workload.at(path.isEmpty() ? "" : "/" + path.replace('.', '/'))))
        .filter(template -> template.pod.path("spec").has("containers"))
        .findFirst();
  }

  JsonNode annotations() {
    return pod.path("metadata").path("annotations");
  }

  public boolean isWired() {
    return annotations().has(PodBindingRequest.USES);
  }

  /** Whether the pod requests a role in the way of kiam, kube2iam or kube-aws-iam-controller. */
  public boolean asksForRole() {
    return annotations().has(Kiam.ROLE)
        || pod.findValuesAsText("mountPath").contains(CredentialFiles.MOUNT_PATH);
  }

  /** The service account that the API server would give the pod. */
  public String serviceAccount() {
    return Stream.of("serviceAccountName", "serviceAccount")
        .map(it -> pod.path("spec").path(it).asText(""))
        .filter(it -> !it.isEmpty())
        .findFirst()
        .orElse("default");
  }

  /** Converts the template to a Pod, with the service account that the API server would give it. */
  public Pod toPod(String namespace) {
    var copy = new KubernetesSerialization().convertValue(pod, Pod.class);
    return copy.edit()
        .editOrNewMetadata()
        .withNamespace(namespace)
        .endMetadata()
        .editSpec()
        .withServiceAccountName(serviceAccount())
        .endSpec()
        .build();
  }
}
