package dev.chandler.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An informer's store for objects that no selector of the API server can single out. It keeps only
 * those that pass a test.
 */
public final class FilteredItemStore<T extends HasMetadata> extends BasicItemStore<T> {
  private final Predicate<T> wanted;

  public FilteredItemStore(Predicate<T> wanted) {
    super(Cache::metaNamespaceKeyFunc);
    this.wanted = wanted;
  }

  /** One that has passed stays, since an informer reports the deletion only of what it holds. */
  @Override
  public @Nullable T put(String key, T object) {
    return wanted.test(object) || get(key) != null ? super.put(key, object) : null;
  }
}
