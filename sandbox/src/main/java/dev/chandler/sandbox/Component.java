package dev.chandler.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One process of the sandbox, such as etcd. It inherits no environment variables: it gets the ones
 * listed here, and a few basic ones that {@link Daemon} sets.
 */
record Component(String name, List<String> command, Map<String, String> environment) {
  Component(String name, String... command) {
    this(name, List.of(command), Map.of());
  }

  /** Returns a hash of the command and environment. If the hash changes, a restart is needed. */
  String fingerprint() {
    return Hashing.sha256().hashString(command + "" + new TreeMap<>(environment), UTF_8).toString();
  }
}
