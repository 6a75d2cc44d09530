package dev.chandler.core;

import java.time.Instant;
import java.util.Map;

/** Credential files that expire at a known time. */
public record TemporaryCredentials(Map<String, String> files, Instant expires) {
  @Override
  public String toString() {
    return "TemporaryCredentials until " + expires;
  }
}
