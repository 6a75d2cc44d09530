package dev.chandler.kinds.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.core.Tools;
import dev.chandler.kinds.aws.Placement;
import dev.chandler.tofu.Resource;

/**
 * A database's protection from deletion. The provider does not lift it before it deletes, and the
 * edit that lifts it may have come too late to be applied.
 */
record Protection(DatabaseSpec spec, Placement place) implements Resource.Contents {
  @Override
  public void checkRemovable(JsonNode attributes, Tools tools) {
    if (spec.deletionProtection()) {
      throw Failure.permanent(
          Reason.Protected,
          "Database " + attributes.path("identifier").asText() + " is protected from deletion",
          "Nothing has been deleted. To go on, set spec.deletionProtection to false. To keep it, set spec.deletionPolicy to Retain.");
    }
  }

  @Override
  public void prepareRemoval(JsonNode attributes, Tools tools) {
    if (attributes.path("deletion_protection").asBoolean()) {
      new Instance(
              place.at(attributes.path("region").asText(), attributes.path("identifier").asText()))
          .modify("lifting the protection", tools, request -> request.deletionProtection(false));
    }
  }
}
