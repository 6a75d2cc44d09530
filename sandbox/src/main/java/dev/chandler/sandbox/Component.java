package dev.chandler.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A program of the sandbox. It gets no environment but what is listed here. */
record Component(String name, List<String> command, Map<String, String> environment) {
  Component(String name, String... command) {
    this(name, List.of(command), Map.of());
  }

  /** Differs when a running copy would have to be restarted. */
  String fingerprint() {
    return Hashing.sha256().hashString(command + "" + new TreeMap<>(environment), UTF_8).toString();
  }
}
