package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** Reads a resource of any type through its provider, as an import would, and stores no state. */
public interface ResourceReader {
  /** Returns the resource's attributes, or empty if no resource has this id. */
  Optional<JsonNode> find(Provider provider, String type, String id, CloudRules rules);
}
