package dev.chandler.core;

import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/**
 * The content of a Kubernetes object that is not one of Chandler's kinds, such as a Secret.
 *
 * @param data the object's keys, with their values in Base64
 */
public record ObjectSnapshot(boolean exists, Map<String, String> data) {
  public static final ObjectSnapshot ABSENT = new ObjectSnapshot(false, Map.of());

  public Optional<byte[]> bytes(String key) {
    return Optional.ofNullable(data.get(key)).map(Base64.getDecoder()::decode);
  }

  @Override
  public String toString() {
    return "ObjectSnapshot" + data.keySet();
  }
}
