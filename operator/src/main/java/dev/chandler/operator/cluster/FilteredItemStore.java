package dev.chandler.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An informer store that keeps only the objects that pass a test. Use it where no label or field
 * selector can pick out the objects.
 */
public final class FilteredItemStore<T extends HasMetadata> extends BasicItemStore<T> {
  private final Predicate<T> wanted;

  public FilteredItemStore(Predicate<T> wanted) {
    super(Cache::metaNamespaceKeyFunc);
    this.wanted = wanted;
  }

  /**
   * An object that has passed the test once stays in the store, because an informer reports a
   * deletion only for an object that it holds.
   */
  @Override
  public @Nullable T put(String key, T object) {
    return wanted.test(object) || get(key) != null ? super.put(key, object) : null;
  }
}
