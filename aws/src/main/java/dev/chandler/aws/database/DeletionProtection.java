package dev.chandler.aws.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.aws.Placement;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.tofu.Resource;

/**
 * Handles a database's deletion protection. The provider does not lift the protection before it
 * deletes, and the spec edit that lifts it may have come too late to be applied.
 */
record DeletionProtection(DatabaseSpec spec, Placement place) implements Resource.Contents {
  @Override
  public void checkRemovable(JsonNode attributes) {
    if (spec.deletionProtection()) {
      throw Failure.permanent(
          Reason.Protected,
          "Database " + attributes.path("identifier").asText() + " is protected from deletion",
          "Nothing has been deleted. To go on, set spec.deletionProtection to false. To keep it, set spec.deletionPolicy to Retain.");
    }
  }

  @Override
  public void prepareRemoval(JsonNode attributes) {
    if (attributes.path("deletion_protection").asBoolean()) {
      new DatabaseLookups(
              place.at(attributes.path("region").asText(), attributes.path("identifier").asText()))
          .modify("lifting the protection", request -> request.deletionProtection(false));
    }
  }
}
