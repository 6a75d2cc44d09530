package dev.chandler.core.kind;

/**
 * A kind whose objects keep their data inside the resource of the object that they pin, as a
 * database does in its server. The host's removal must have a step that guards that data.
 */
public interface LivesInHost<S> extends PinsObjects<S> {
  /** The name of the hosts' kind. */
  String hostKind();
}
