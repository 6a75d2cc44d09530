package dev.chandler.core.kind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Impact;
import java.util.Set;

/** A kind that creates nothing itself, and whose spec decides what other objects may do. */
public interface ReviewsSpec<S> extends Kind<S> {
  /** The impacts of changing a top-level field. A value that is not set is a missing node. */
  Set<Impact> impactsOf(String field, JsonNode before, JsonNode after);
}
