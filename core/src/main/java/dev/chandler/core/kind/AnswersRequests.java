package dev.chandler.core.kind;

import dev.chandler.core.Request;

/**
 * A kind whose blueprint merges the {@linkplain dev.chandler.core.Request requests} of other
 * objects into its own resources. It must answer each one that is permitted, and include {@link
 * dev.chandler.core.Answer#having} among its outputs. No request may make it fail.
 */
public interface AnswersRequests<S> extends Kind<S> {
  /** Whether the owner must change its resources in order to grant this request. */
  default boolean needsChange(Request request) {
    return true;
  }
}
