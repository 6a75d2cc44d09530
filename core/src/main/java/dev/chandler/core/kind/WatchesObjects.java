package dev.chandler.core.kind;

import dev.chandler.core.Reference;
import java.util.List;

/** A kind whose steps read objects that are not among its references. */
public interface WatchesObjects<S> extends Kind<S> {
  /** A change to any of these requeues the object. */
  List<Reference> watched(String name, S spec);
}
