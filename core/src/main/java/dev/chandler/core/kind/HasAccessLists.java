package dev.chandler.core.kind;

import java.util.Set;

/** A kind whose spec has lists that grant access. */
public interface HasAccessLists<S> extends Kind<S> {
  /**
   * The names of those lists. An entry that leaves one is withdrawn at once, even while the rest of
   * the spec waits for a rollout or an approval.
   */
  Set<String> accessFields();
}
