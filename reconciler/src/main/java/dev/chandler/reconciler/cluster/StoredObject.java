package dev.chandler.reconciler.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import java.util.Map;
import java.util.Optional;

/**
 * An object as the API server has it now.
 *
 * @param written the spec without the built-in defaults. The typed spec has those defaults, which
 *     would hide a Preset's.
 * @param unreadable why part of the spec could not be read; empty if all of it was read
 */
public record StoredObject<S>(
    KindType<S, ?> kind, ChandlerObject<S> object, JsonNode written, Optional<String> unreadable) {
  public ObjectKey key() {
    return ObjectKey.of(object);
  }

  /** The object as it would be stored with another spec, which must fit the kind's schema. */
  public StoredObject<S> edited(JsonNode spec) {
    var copy = Json.convert(Map.of(), kind.objectType());
    copy.setMetadata(object.getMetadata());
    copy.setSpec(Json.convert(spec, kind.specType()));
    copy.setStatus(object.status());
    return new StoredObject<>(kind, copy, spec, Optional.empty());
  }
}
