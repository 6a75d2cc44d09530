package dev.chandler.reconciler.cluster;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.Status;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The reconciler's direct calls to the API server, about Chandler's own objects. None uses a cache.
 */
public interface ObjectApi {
  <S> Optional<StoredObject<S>> fetch(KindType<S, ?> kind, ObjectKey key);

  /** Replaces the status. It fails if the name now belongs to an object with another UID. */
  void writeStatus(ChandlerObject<?> object, Status status);

  /** Replaces the finalizers. It fails if the object has changed since it was read. */
  void setFinalizers(ChandlerObject<?> object, List<String> finalizers);

  /** Deletes the object. It fails if the object has changed since it was read. */
  void deleteUnchanged(ChandlerObject<?> object);

  Optional<CleanupRequest> cleanupRequest(ObjectKey key);

  void removeAnnotation(ChandlerObject<?> object, String name);

  /** When the kind's CRD was created. Empty if the CRD does not exist, or is being deleted. */
  Optional<Instant> crdCreated(KindType<?, ?> kind);
}
