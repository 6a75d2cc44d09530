package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** Reads a resource of any type through its provider, as an import would, and keeps nothing. */
public interface ResourceReader {
  /** Its attributes; empty if there is none with this id. */
  Optional<JsonNode> find(Provider provider, String type, String id, CloudRules rules);
}
