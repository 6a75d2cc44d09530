package dev.chandler.operator.wiring;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.kinds.identity.CredentialFiles;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.Refusal;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;

/**
 * Gives a pod the variables and files that it names, and a gate that keeps it unscheduled until
 * they exist. The patch depends on the pod alone, and only ever adds.
 */
public final class PodWiring extends Capability {
  public static final String GATE = Api.GROUP + "/bindings";

  private static final String ROOT_VARIABLE = "SERVICE_BINDING_ROOT";
  private static final String DEFAULT_ROOT = "/bindings";
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  public PodWiring() {
    super("pod-wiring");
    when(Pod.class).isCreated().withAnnotation(Wants.USES).mutate(pod -> wire(pod.json()));
  }

  private static void wire(ObjectNode pod) {
    var wants = read(pod);
    if (wants.uses().isEmpty()) {
      return;
    }
    var spec = pod.withObjectProperty("spec");
    wants.uses().forEach(use -> append(spec, "volumes", "name", volume(use)));
    wants.chosenIn(pod).forEach(container -> wire(container, wants));
    // The API server refuses a gate on a pod that already has its node.
    if (spec.path("nodeName").asText().isEmpty()) {
      append(spec, "schedulingGates", "name", JSON.objectNode().put("name", GATE));
    }
  }

  private static void wire(ObjectNode container, Wants wants) {
    // Ours go first. The container's own then win over them, and can refer to them as $(NAME).
    wants.uses().reversed().forEach(use -> prepend(container, "envFrom", variables(use)));
    wants.variables().reversed().forEach(variable -> setUnlessSet(container, variable(variable)));
    setUnlessSet(
        container, JSON.objectNode().put("name", ROOT_VARIABLE).put("value", DEFAULT_ROOT));
    var root =
        find(container, "env", "name", ROOT_VARIABLE)
            .map(it -> it.path("value").asText())
            .filter(it -> it.startsWith("/"))
            .orElse(DEFAULT_ROOT);
    for (var use : wants.uses()) {
      append(
          container,
          "volumeMounts",
          "mountPath",
          mount(use, CharMatcher.is('/').trimTrailingFrom(root) + "/" + use.binding()));
      if (use.isIdentity()) {
        append(container, "volumeMounts", "mountPath", mount(use, CredentialFiles.MOUNT_PATH));
      }
    }
  }

  private static Wants read(ObjectNode pod) {
    try {
      return Wants.of(pod);
    } catch (Wants.Invalid e) {
      throw new Refusal(e.annotation() + ": " + e.getMessage());
    }
  }

  private static ObjectNode volume(Use use) {
    var volume = JSON.objectNode().put("name", volumeName(use));
    volume.putObject("secret").put("secretName", use.filesSecret());
    return volume;
  }

  /** A DNS label. The hash keeps it apart from the pod's own volumes, and from other long names. */
  private static String volumeName(Use use) {
    return "chandler-"
        + Ascii.truncate(use.binding().replace('.', '-'), 45, "")
        + "-"
        + Json.digest(use.binding()).substring(0, 6);
  }

  private static ObjectNode mount(Use use, String path) {
    return JSON.objectNode()
        .put("name", volumeName(use))
        .put("mountPath", path)
        .put("readOnly", true);
  }

  private static ObjectNode variables(Use use) {
    var source = JSON.objectNode();
    if (!use.isIdentity()) {
      source.put("prefix", Api.variable(use.binding()) + "_");
    }
    source.putObject("secretRef").put("name", use.variablesSecret());
    return source;
  }

  private static ObjectNode variable(Wants.Variable variable) {
    var entry = JSON.objectNode().put("name", variable.name());
    entry
        .putObject("valueFrom")
        .putObject("secretKeyRef")
        .put("name", variable.use().filesSecret())
        .put("key", variable.key());
    return entry;
  }

  private static void setUnlessSet(ObjectNode container, ObjectNode variable) {
    if (find(container, "env", "name", variable.path("name").asText()).isEmpty()) {
      prepend(container, "env", variable);
    }
  }

  private static void prepend(ObjectNode parent, String list, ObjectNode item) {
    if (parent.path(list).valueStream().noneMatch(item::equals)) {
      parent.withArrayProperty(list).insert(0, item);
    }
  }

  /** Adds an item, unless the list has one with the same value in this field. */
  private static void append(ObjectNode parent, String list, String field, ObjectNode item) {
    if (find(parent, list, field, item.path(field).asText()).isEmpty()) {
      parent.withArrayProperty(list).add(item);
    }
  }

  private static Optional<JsonNode> find(
      ObjectNode parent, String list, String field, String value) {
    return parent
        .path(list)
        .valueStream()
        .filter(each -> each.path(field).asText().equals(value))
        .findFirst();
  }
}
