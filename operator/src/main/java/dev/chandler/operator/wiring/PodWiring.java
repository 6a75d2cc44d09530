package dev.chandler.operator.wiring;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.chandler.api.Api;
import dev.chandler.aws.identity.CredentialFiles;
import dev.chandler.aws.identity.PodToken;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.Refusal;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;

/**
 * Gives a pod the variables and files of its bindings, and a scheduling gate that holds the pod
 * until they exist. On a given cluster the patch depends on the pod alone. It only adds, except for
 * the variables that the pod asks to have overridden.
 */
public final class PodWiring extends Capability {
  public static final String GATE = Api.GROUP + "/bindings";

  private static final String ROOT_VARIABLE = "SERVICE_BINDING_ROOT";
  private static final String DEFAULT_ROOT = "/bindings";

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private final VariableNames names;

  public PodWiring(VariableNames names) {
    super("pod-wiring");
    this.names = names;
    when(Pod.class)
        .isCreated()
        .withAnnotation(PodBindingRequest.USES)
        .mutate(pod -> wire(pod.json(), pod.namespace()));
    // Debugging needs a separate annotation, so that pods without it can still be debugged while
    // the operator is down.
    when(Pod.class)
        .isDebugged()
        .withAnnotation(PodBindingRequest.USES)
        .withAnnotation(PodBindingRequest.DEBUG)
        .mutate(pod -> wireDebuggers(pod.json(), pod.namespace()));
  }

  /**
   * Returns why the webhook would refuse pods of this template, or empty if it would accept them.
   */
  public static Optional<String> refusal(JsonNode template, String namespace) {
    try {
      new PodWiring(VariableNames.RELAXED).wire(template.<ObjectNode>deepCopy(), namespace);
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(String.valueOf(refusal.getMessage()));
    } catch (UnsupportedOperationException notShapedAsAPod) {
      // Rejecting a malformed pod is left to the API server.
      return Optional.empty();
    }
  }

  /**
   * Returns a copy of a template or a pod with its containers wired, or empty if they cannot be. It
   * leaves out the gate and its checks, because a pod that has been scheduled is past those.
   */
  public static Optional<JsonNode> preview(JsonNode template, String namespace) {
    try {
      var pod = template.<ObjectNode>deepCopy();
      new PodWiring(VariableNames.RELAXED).wireContainers(pod, read(pod, namespace));
      return Optional.of(pod);
    } catch (Refusal | UnsupportedOperationException refused) {
      return Optional.empty();
    }
  }

  /**
   * Wires ephemeral containers. A pod's volumes cannot change, so they can get only the bindings
   * that the pod was created with.
   */
  private void wireDebuggers(ObjectNode pod, String namespace) {
    var podRequest = read(pod, namespace);
    var volumes = Volumes.of(pod);
    for (var use : podRequest.uses()) {
      if (!volumes.has(use.volume())) {
        throw new Refusal(PodBindingRequest.DEBUG + ": the pod was not created with " + use);
      }
    }
    PodBindingRequest.debuggersIn(pod).forEach(container -> wire(container, podRequest, volumes));
  }

  private void wire(ObjectNode pod, String namespace) {
    var podRequest = read(pod, namespace);
    if (podRequest.uses().isEmpty()) {
      return;
    }
    var spec = pod.withObjectProperty("spec");
    wireContainers(pod, podRequest);
    // The API server refuses a gate on a pod that already has its node.
    if (spec.path("nodeName").asText().isEmpty()) {
      PodJson.append(spec, "schedulingGates", "name", JSON.objectNode().put("name", GATE));
    } else {
      refuseWhatOnlyAGateChecks(pod, podRequest);
    }
  }

  private void wireContainers(ObjectNode pod, PodBindingRequest podRequest) {
    var volumes = Volumes.of(pod);
    podRequest.uses().forEach(volumes::addBinding);
    if (podRequest.uses().stream().anyMatch(PodBinding::isIdentity)) {
      PodToken.ALL.forEach(volumes::addToken);
    }
    podRequest.chosenIn(pod).forEach(container -> wire(container, podRequest, volumes));
  }

  private static void refuseWhatOnlyAGateChecks(ObjectNode pod, PodBindingRequest podRequest) {
    podRequest
        .absentContainer(pod)
        .ifPresent(
            why -> {
              throw new Refusal(PodBindingRequest.CONTAINERS + ": " + why);
            });
    VariableClashes.possible(podRequest)
        .ifPresent(
            why -> {
              throw new Refusal(
                  PodBindingRequest.USES
                      + ": "
                      + why
                      + ", and a pod with nodeName cannot wait for that to be checked; rename one with alias=kind/name");
            });
  }

  private void wire(ObjectNode container, PodBindingRequest podRequest, Volumes volumes) {
    // Chandler's variables go first, so that the container's own variables override them and can
    // refer to them as $(NAME).
    podRequest
        .uses()
        .reversed()
        .forEach(
            use ->
                names
                    .formsOf(use.prefix())
                    .forEach(
                        prefix ->
                            PodJson.addVariablesFrom(container, use.variables().name(), prefix)));
    for (var variable : podRequest.variables().reversed()) {
      var use = variable.use();
      var entry =
          PodJson.variableFrom(
              variable.name(), use.sourceOf(variable.key()), use.spelling(variable.key()));
      if (variable.overrides()) {
        PodJson.set(container, entry);
      } else {
        PodJson.setUnlessSet(container, entry);
      }
    }
    PodJson.setUnlessSet(
        container, JSON.objectNode().put("name", ROOT_VARIABLE).put("value", DEFAULT_ROOT));
    var root =
        PodJson.find(container, "env", "name", ROOT_VARIABLE)
            .map(it -> it.path("value").asText())
            .filter(it -> it.startsWith("/"))
            .orElse(DEFAULT_ROOT);
    for (var use : podRequest.uses()) {
      volumes.mount(
          container,
          use.volume(),
          CharMatcher.is('/').trimTrailingFrom(root) + "/" + use.binding());
      if (volumes.has(use.certificatesVolume())) {
        volumes.mount(
            container, use.certificatesVolume(), Api.certificatesFolder(use.kind(), use.name()));
      }
      if (use.isIdentity()) {
        wireIdentity(container, use, volumes);
      }
    }
  }

  /**
   * Wires an Identity. Its delivery is not known at admission, so the container gets the mounts for
   * every delivery, and the variables in the Identity's Secret select one.
   */
  private static void wireIdentity(ObjectNode container, PodBinding use, Volumes volumes) {
    volumes.mount(container, use.volume(), CredentialFiles.MOUNT_PATH);
    PodToken.ALL.forEach(token -> volumes.mount(container, token.volume(), token.folder()));
    // EKS's webhook ignores envFrom. Unless these variables are in env, it adds them itself, for
    // the role on the service account.
    for (var name : List.of("AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN")) {
      var variable = PodJson.variableFrom(name, use.variables(), name);
      variable.withObject("/valueFrom/secretKeyRef").put("optional", true);
      PodJson.setUnlessSet(container, variable);
    }
  }

  private static PodBindingRequest read(ObjectNode pod, String namespace) {
    try {
      return PodBindingRequest.of(pod, namespace);
    } catch (PodBindingRequest.Invalid e) {
      throw new Refusal(e.annotation() + ": " + e.getMessage());
    }
  }
}
