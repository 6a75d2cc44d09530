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
 * Reads the cluster for one object, mostly from a cache. Each read subscribes the object to what
 * was read, so that the next change there requeues the object.
 */
public interface ClusterReader extends ObjectLookup {
  /** Chandler's objects that pass a test. This subscribes only to the objects that pass. */
  List<ChandlerObject<?>> all(Predicate<ChandlerObject<?>> test);

  /**
   * The objects whose {@code status.uses} lists this one. This subscribes to the links of those and
   * of any later ones, and not to their other changes.
   */
  List<ChandlerObject<?>> usersOf(ObjectKey used);

  /** All the objects of a kind. This subscribes to none of them. */
  List<ChandlerObject<?>> listWithoutSubscribing(KindType<?, ?> kind);

  /**
   * An object that is not one of Chandler's, such as a ConfigMap. Its kind must be one that this
   * process watches.
   */
  Optional<HasMetadata> other(ObjectKey key);

  Optional<Namespace> namespace(String name);

  void subscribe(ObjectKey key);
}
