package dev.chandler.cli.move;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Optional;

/**
 * What has become of one object's references to an object that has moved.
 *
 * @param obstacle why a person must make the change; empty if it has been made
 */
record Rewrite(ObjectKey object, String change, Optional<String> obstacle) {
  /** Patches an object, unless another tool applies it or the caller may not. */
  static Rewrite attempt(
      KubernetesClient client, HasMetadata object, String change, ObjectNode patch) {
    var key = ObjectKey.of(object);
    var keeper = Keeper.of(object);
    if (keeper.isPresent()) {
      return left(key, change, "it is applied by " + keeper.get());
    }
    // An edit that someone has made since must not be lost. A status may change at any time.
    var operations = JsonNodeFactory.instance.arrayNode();
    operations
        .addObject()
        .put("op", "test")
        .put("path", "/metadata/generation")
        .put("value", object.getMetadata().getGeneration());
    patch.forEachEntry(
        (path, value) ->
            operations.addObject().put("op", "replace").put("path", path).set("value", value));
    try {
      // A later server-side apply takes over this manager's fields, and so can remove them.
      var context = PatchContext.of(PatchType.JSON);
      context.setFieldManager("kubectl-client-side-apply");
      client.resource(object).patch(context, operations.toString());
      return new Rewrite(key, change, Optional.empty());
    } catch (KubernetesClientException e) {
      return left(key, change, ClusterOptions.describe(e));
    }
  }

  static Rewrite left(ObjectKey object, String change, String why) {
    return new Rewrite(object, change, Optional.of(why));
  }

  boolean isDone() {
    return obstacle.isEmpty();
  }

  @Override
  public String toString() {
    return obstacle
        .map(it -> "To do in " + object + ": " + change + " (" + it + ")")
        .orElse("Changed " + object + ": " + change);
  }
}
