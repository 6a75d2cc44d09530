package dev.chandler.cli.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import dev.chandler.core.Json;
import dev.chandler.manifests.files.Manifest;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Takes over the fields that {@code kubectl apply} set, as {@code kubectl apply --server-side}
 * does. A field that client-side apply still owned would stay after it was removed from the
 * manifest.
 */
public final class FieldOwners {
  /**
   * The field manager. For this name, the API server also keeps kubectl's last-applied annotation
   * up to date.
   */
  static final String MANAGER = "kubectl";

  private static final String CLIENT_SIDE = "kubectl-client-side-apply";

  private FieldOwners() {}

  /** The labels that an apply would remove from this object if its manifest lacked them. */
  public static Set<String> appliedLabels(HasMetadata object) {
    return object.getMetadata().getManagedFields().stream()
        .filter(FieldOwners::isApplied)
        .map(it -> Json.convert(it.getFieldsV1(), JsonNode.class).at("/f:metadata/f:labels"))
        .flatMap(JsonNode::propertyStream)
        .map(Map.Entry::getKey)
        .filter(it -> it.startsWith("f:"))
        .map(it -> it.substring("f:".length()))
        .collect(ImmutableSet.toImmutableSet());
  }

  private static boolean isApplied(ManagedFieldsEntry entry) {
    return entry.getManager().equals(CLIENT_SIDE)
        || (entry.getManager().equals(MANAGER) && entry.getOperation().equals("Apply"));
  }

  static void takeOverFromKubectl(KubernetesClient client, HasMetadata object) {
    var entries = object.getMetadata().getManagedFields();
    if (entries.stream().noneMatch(it -> it.getManager().equals(CLIENT_SIDE))) {
      return;
    }
    Predicate<ManagedFieldsEntry> applied = FieldOwners::isApplied;
    var fields = JsonNodeFactory.instance.objectNode();
    entries.stream()
        .filter(applied)
        .forEach(it -> addAll(Json.convert(it.getFieldsV1(), JsonNode.class), fields));
    if (fields.at("/f:metadata/f:annotations") instanceof ObjectNode annotations) {
      annotations.remove("f:" + Manifest.LAST_APPLIED);
    }
    var ours =
        Map.of(
            "manager",
            MANAGER,
            "operation",
            "Apply",
            "apiVersion",
            object.getApiVersion(),
            "fieldsType",
            "FieldsV1",
            "fieldsV1",
            fields);
    var all = Stream.concat(entries.stream().filter(applied.negate()), Stream.of(ours)).toList();
    client
        .resource(object)
        .patch(
            PatchContext.of(PatchType.JSON),
            Json.write(
                List.of(Map.of("op", "replace", "path", "/metadata/managedFields", "value", all))));
  }

  private static void addAll(JsonNode from, ObjectNode into) {
    from.forEachEntry((key, child) -> addAll(child, into.withObjectProperty(key)));
  }
}
