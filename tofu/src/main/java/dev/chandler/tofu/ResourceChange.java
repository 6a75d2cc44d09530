package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One resource of a plan or a state, with its attributes, which may hold secrets.
 *
 * @param before the attributes in the cloud; not a JSON object if the resource is to be created
 * @param after the planned attributes, without those that are not known yet; not a JSON object if
 *     the resource is to be deleted
 */
public record ResourceChange(String address, String type, JsonNode before, JsonNode after) {
  public boolean creates() {
    return !before.isObject() && after.isObject();
  }

  /** Whether the resource is created or updated. */
  public boolean isWritten() {
    return after.isObject() && !after.equals(before);
  }

  @Override
  public String toString() {
    return address;
  }
}
