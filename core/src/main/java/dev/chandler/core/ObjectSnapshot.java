package dev.chandler.core;

import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/**
 * What was found of an object that is not Chandler's, such as a Secret.
 *
 * @param data its keys, with their values in Base64
 */
public record ObjectSnapshot(boolean exists, Map<String, String> data) {
  public static final ObjectSnapshot ABSENT = new ObjectSnapshot(false, Map.of());

  public Optional<byte[]> bytes(String key) {
    return Optional.ofNullable(data.get(key)).map(Base64.getDecoder()::decode);
  }

  @Override
  public String toString() {
    return "Reading" + data.keySet();
  }
}
