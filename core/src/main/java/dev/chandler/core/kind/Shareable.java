package dev.chandler.core.kind;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A kind whose users in other namespaces can be planned before it exists, or before it is shared.
 */
public interface Shareable<S> extends Kind<S> {

  /**
   * A spec with the same outputs, as far as a user's plan shows them, that refers to nothing but
   * its Account.
   */
  ObjectNode withoutLinks(ObjectNode written);
}
