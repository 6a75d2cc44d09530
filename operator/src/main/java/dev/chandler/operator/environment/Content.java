package dev.chandler.operator.environment;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is known of the text in a {@link Source}. A ConfigMap's binary data is never part of it. */
public sealed interface Content {
  /** The keys and their values. */
  record Values(Map<String, String> values) implements Content {
    @Override
    public Set<String> keys() {
      return values.keySet();
    }

    @Override
    public Optional<String> value(String key) {
      return Optional.ofNullable(values.get(key));
    }

    @Override
    public String toString() {
      return "Values" + keys();
    }
  }

  /** The keys of a Secret that has yet to be written. */
  record Keys(Set<String> keys) implements Content {}

  /** Why no key is known. */
  enum None implements Content {
    ABSENT,
    /** The source may exist, but the caller cannot look into it. */
    UNREADABLE
  }

  static Content of(Optional<Map<String, String>> found) {
    return found.<Content>map(Values::new).orElse(None.ABSENT);
  }

  default Set<String> keys() {
    return Set.of();
  }

  default Optional<String> value(String key) {
    return Optional.empty();
  }
}
