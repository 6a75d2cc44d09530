package dev.chandler.reconciler.cluster;

import dev.chandler.api.ChandlerObject;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Reads the cluster for one object, mostly from a cache. Reading something subscribes the object to
 * it: the next change to it requeues the object.
 */
public interface ClusterReader extends ObjectLookup {
  /** Chandler's objects that pass a test. Only those are subscribed to. */
  List<ChandlerObject<?>> all(Predicate<ChandlerObject<?>> test);

  /** All the objects of a kind. This subscribes to none of them. */
  List<ChandlerObject<?>> listWithoutSubscribing(KindType<?, ?> kind);

  /** An object of another kind that this process watches, such as a ConfigMap. */
  Optional<HasMetadata> other(ObjectKey key);

  Optional<Namespace> namespace(String name);

  void subscribe(ObjectKey key);
}
