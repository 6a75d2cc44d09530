package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.stream.Stream;

/** Objects by key, in order of creation. Reads return the stored object itself, not a copy. */
record Table(ObjectNode rows) {
  Optional<ObjectNode> find(String key) {
    return Optional.ofNullable((ObjectNode) rows.get(key));
  }

  Stream<ObjectNode> all() {
    return rows.valueStream().map(ObjectNode.class::cast);
  }

  Optional<ObjectNode> with(String field, String value) {
    return all().filter(it -> it.path(field).asText().equals(value)).findFirst();
  }

  /** Returns the row with this key, and creates an empty row if there is none. */
  ObjectNode row(String key) {
    return rows.withObjectProperty(key);
  }

  void remove(String key) {
    rows.remove(key);
  }
}
