package dev.chandler.core.kind;

import dev.chandler.core.Reference;
import java.util.List;

/** A kind that needs other objects in order to be removed, and so holds up their deletion. */
public interface PinsObjects<S> extends Kind<S> {
  /** Those objects. The spec is as written: it has no Preset under it, and may have problems. */
  List<Reference> pinned(S spec);
}
