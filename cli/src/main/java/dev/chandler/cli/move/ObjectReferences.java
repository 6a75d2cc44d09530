package dev.chandler.cli.move;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.core.Json;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceFields;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Rewrites the specs that name an object which has moved. One that is left keeps working, since the
 * operator follows a former name.
 */
record ObjectReferences(KubernetesClient client, ObjectKey from, ObjectKey to) {
  List<Rewrite> rewrite() {
    return AllKinds.OFFLINE.stream()
        .filter(KindType::isCloud)
        .flatMap(
            kind ->
                new Visible(client, from, to)
                    .list(kind.objectType()).stream()
                        .filter(it -> !ObjectKey.of(it).equals(from))
                        .flatMap(it -> rewrite(kind, it).stream()))
        .toList();
  }

  private <S> Optional<Rewrite> rewrite(KindType<S, ?> kind, GenericKubernetesResource object) {
    var key = ObjectKey.of(object);
    JsonNode spec =
        Json.convert(requireNonNullElse(object.<Object>get("spec"), Map.of()), JsonNode.class);
    var references =
        referencesOf(kind, key, spec).stream()
            .filter(it -> AllKinds.OFFLINE.key(it, key.namespace()).equals(from))
            .toList();
    if (references.isEmpty()) {
      return Optional.empty();
    }
    var name = MoveIntent.spelled(to, key.namespace());
    var change = "write " + name + " for " + references.getFirst();
    if (kind.logic() instanceof Movable<S> logic && logic.namesKeysAfter(references.getFirst())) {
      return Optional.of(
          Rewrite.left(key, change, "that renames keys of its Secret, which its pods read"));
    }
    for (var reference : references) {
      var renamed = new ReferenceFields<>(kind).renamed(spec, reference, name);
      if (renamed.isEmpty()) {
        return Optional.of(Rewrite.left(key, change, "its field cannot take that name"));
      }
      spec = renamed.get();
    }
    return Optional.of(
        Rewrite.attempt(
            client, object, change, JsonNodeFactory.instance.objectNode().set("/spec", spec)));
  }

  /** Another team's spec may not even be readable, and must not stop the command. */
  private static List<Reference> referencesOf(KindType<?, ?> kind, ObjectKey key, JsonNode spec) {
    try {
      return kind.referencesIfValid(key.name(), Json.convert(spec, kind.specType()));
    } catch (IllegalArgumentException unreadable) {
      return List.of();
    }
  }
}
