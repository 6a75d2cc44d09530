package dev.chandler.reconciler;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudObject;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import java.util.List;

/** The objects that live inside one object's resource, as a database lives in its server. */
record Residents(ObjectKey host, ClusterReader reader, Kinds kinds) {
  /** Reading them subscribes to their changes. */
  List<ChandlerObject<?>> all() {
    return reader.all(
        user ->
            user instanceof CloudObject<?>
                && kinds.pinnedBy(user).stream()
                    .anyMatch(it -> kinds.key(it, user.getMetadata().getNamespace()).equals(host)));
  }
}
