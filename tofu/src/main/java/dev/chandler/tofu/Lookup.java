package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** Looks for a resource in the cloud by its name. */
public interface Lookup {
  /** The resource's name, with whatever else identifies it, such as its region. */
  String id();

  Found find();

  /**
   * The id by which OpenTofu imports the resource, once it has been found. The id contains no
   * template characters.
   */
  default String importId() {
    return id();
  }

  /** The id of the resource that has these attributes. */
  String idIn(JsonNode attributes);

  /** Who owns the resource that has these attributes. */
  Found seenIn(JsonNode attributes);

  /**
   * A value that distinguishes the resource from a later one with the same name; empty if there is
   * no such value.
   */
  default String incarnationIn(JsonNode attributes) {
    return "";
  }

  /** The result of a lookup. */
  sealed interface Found {
    static Found taggedWith(Optional<String> owner) {
      return owner.<Found>map(Owned::new).orElse(new Unowned());
    }
  }

  /** No resource has the name. */
  record Absent() implements Found {}

  /** The resource exists, and has no owner tag. */
  record Unowned() implements Found {}

  /**
   * The resource exists, and its owner tag holds this {@linkplain dev.chandler.core.Address#mark()
   * mark}.
   */
  record Owned(String owner) implements Found {}

  /** The name is in use, but Chandler may not read the resource that has it. */
  record Unreadable(String why) implements Found {}
}
