package dev.chandler.core.kind;

import dev.chandler.core.Reference;
import java.util.List;

/** A kind whose steps read objects that are not among its references. */
public interface WatchesObjects<S> extends Kind<S> {
  /** The objects to watch. A change to any of them requeues the object with this name and spec. */
  List<Reference> watched(String name, S spec);
}
