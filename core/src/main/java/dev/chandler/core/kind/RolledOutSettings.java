package dev.chandler.core.kind;

import dev.chandler.core.Outputs;
import java.util.Set;

/**
 * A kind that holds settings for many other objects, its users. A new revision of the settings
 * reaches a few users at a time.
 */
public interface RolledOutSettings<S> extends Kind<S> {
  /** The revision of these outputs. It identifies the part of them that is rolled out gradually. */
  String revisionOf(Outputs outputs);

  /**
   * The outputs that a user gets until its turn in the rollout: the older revision, without any
   * access that the newest revision has dropped.
   *
   * @param accessFields the {@linkplain HasAccessLists access lists} of the user's kind
   */
  Outputs whileWaiting(Outputs older, Outputs newest, Set<String> accessFields);
}
