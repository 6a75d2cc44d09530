package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One resource of a plan or a state, with its attributes. They may hold secrets.
 *
 * @param before as the cloud has it; not an object if it is to be created
 * @param after as it is to be, less what is not known yet; not an object if it is to be deleted
 */
public record ResourceChange(String address, String type, JsonNode before, JsonNode after) {
  public boolean creates() {
    return !before.isObject() && after.isObject();
  }

  /** Whether it is created or changed. */
  public boolean isWritten() {
    return after.isObject() && !after.equals(before);
  }

  @Override
  public String toString() {
    return address;
  }
}
