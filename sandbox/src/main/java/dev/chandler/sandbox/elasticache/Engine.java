package dev.chandler.sandbox.elasticache;

import java.util.List;

/**
 * A release of Valkey or Redis OSS.
 *
 * @param version in full, as ElastiCache reports it
 */
record Engine(String name, String version, String family) {
  /** Every supported release, in upgrade order. */
  static final List<Engine> ALL =
      List.of(
          new Engine("redis", "5.0.6", "redis5.0"),
          new Engine("redis", "6.0.5", "redis6.x"),
          new Engine("redis", "6.2.6", "redis6.x"),
          new Engine("redis", "7.0.7", "redis7"),
          new Engine("redis", "7.1.0", "redis7"),
          new Engine("valkey", "7.2.6", "valkey7"),
          new Engine("valkey", "8.0.1", "valkey8"),
          new Engine("valkey", "8.1.0", "valkey8"),
          new Engine("valkey", "8.2.0", "valkey8"),
          new Engine("valkey", "9.0.0", "valkey9"),
          new Engine("valkey", "9.1.0", "valkey9"));

  static final List<String> FAMILIES = ALL.stream().map(Engine::family).distinct().toList();

  /** Returns the newest release that matches. An empty version matches every release. */
  static Engine find(String name, String version) {
    return ALL.reversed().stream()
        .filter(engine -> engine.name.equalsIgnoreCase(name) && engine.answersTo(version))
        .findFirst()
        .orElseThrow(
            () -> Refusals.contradictory("Cannot find version " + version + " for " + name));
  }

  /**
   * Returns whether a requested version selects this release. From version 6 on, a request has no
   * patch number, because AWS chooses it.
   */
  private boolean answersTo(String asked) {
    return asked.isEmpty()
        || asked.equals(version.startsWith("5.") ? version : version.replaceFirst("\\.\\d+$", ""))
        || (asked.equals("6.x") && version.startsWith("6."));
  }

  boolean isOlderThan(Engine other) {
    return ALL.indexOf(this) < ALL.indexOf(other);
  }
}
