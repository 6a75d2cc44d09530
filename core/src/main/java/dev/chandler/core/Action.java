package dev.chandler.core;

import java.util.List;
import java.util.Locale;

/**
 * One thing that a plan would do to one resource.
 *
 * @param fields those that change, or for a replacement those that force it
 */
public record Action(Verb verb, String resource, boolean losesData, List<String> fields) {
  /** What is done. */
  public enum Verb {
    CREATE,
    /** Records a resource that exists and is ours, but is missing from state. */
    IMPORT,
    UPDATE,
    /** Creates a resource that is in state, but has gone from the cloud. */
    RECREATE,
    REPLACE,
    DELETE
  }

  public boolean destroys() {
    return verb == Verb.REPLACE || verb == Verb.DELETE;
  }

  @Override
  public String toString() {
    var text = verb.name().toLowerCase(Locale.ROOT) + " " + resource;
    if (fields.isEmpty()) {
      return text;
    }
    return text + (verb == Verb.REPLACE ? " (forced by " : " (") + String.join(", ", fields) + ")";
  }
}
