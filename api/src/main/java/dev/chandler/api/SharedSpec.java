package dev.chandler.api;

import org.jspecify.annotations.Nullable;

/** A spec whose object may be used from namespaces other than its own. */
public interface SharedSpec {
  /** Selects the namespaces that may use the object. Null selects none. */
  @Nullable NamespaceSelector sharedNamespaces();
}
