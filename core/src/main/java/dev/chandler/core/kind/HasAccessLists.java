package dev.chandler.core.kind;

import java.util.Set;

/** A kind whose spec has lists that grant access. */
public interface HasAccessLists<S> extends Kind<S> {
  /**
   * The names of the spec's access lists. An entry that is removed from one of these lists is
   * withdrawn at once, even while the rest of the spec waits for a rollout or an approval.
   */
  Set<String> accessFields();
}
