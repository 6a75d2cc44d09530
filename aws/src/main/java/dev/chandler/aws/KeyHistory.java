package dev.chandler.aws;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Every KMS key that an object has had. Data that was written under a key can be read only with
 * that key.
 */
public final class KeyHistory {
  private static final String SAVED = "kmsKey/";

  private KeyHistory() {}

  /** Adds the current key to the values that a Blueprint saves, and returns all the keys. */
  public static List<String> record(SortedMap<String, String> save, @Nullable String keyArn) {
    if (keyArn != null) {
      save.put(SAVED + keyArn, keyArn);
    }
    return List.copyOf(Maps.filterKeys(save, key -> key.startsWith(SAVED)).values());
  }
}
