package dev.chandler.core.kind;

import dev.chandler.core.Reference;
import java.util.List;

/**
 * A kind whose objects need other objects for their own removal, and so block the deletion of those
 * objects.
 */
public interface PinsObjects<S> extends Kind<S> {
  /**
   * The objects whose deletion this spec blocks. The spec is as written: no Preset has been merged
   * into it, and it may be invalid.
   */
  List<Reference> pinned(S spec);
}
