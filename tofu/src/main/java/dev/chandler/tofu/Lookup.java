package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** Looks for a resource in the cloud by its name. */
public interface Lookup {
  /** Its name, with whatever else sets it apart, such as its region. */
  String id();

  Found find();

  /**
   * What OpenTofu imports it by, once it has been found. It has none of the characters of a
   * template.
   */
  default String importId() {
    return id();
  }

  /** The id of the resource that has these attributes. */
  String idIn(JsonNode attributes);

  /** Whose the resource with these attributes is. */
  Found seenIn(JsonNode attributes);

  /** What tells it from another that was given its name later; empty if nothing does. */
  default String incarnationIn(JsonNode attributes) {
    return "";
  }

  /** What a look shows. */
  sealed interface Found {
    static Found taggedWith(Optional<String> owner) {
      return owner.<Found>map(Owned::new).orElse(new Unowned());
    }
  }

  /** Nothing has the name. */
  record Absent() implements Found {}

  /** It exists, with no owner's tag. */
  record Unowned() implements Found {}

  /** It exists, and is tagged with this {@linkplain dev.chandler.core.Address#mark() mark}. */
  record Owned(String owner) implements Found {}

  /** The name is in use, but we may not see by what. */
  record Unreadable(String why) implements Found {}
}
