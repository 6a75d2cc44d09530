package dev.chandler.sandbox.rds.engine;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * An engine version as RDS reports it. The sandbox runs the same installed server for all versions.
 */
public record Version(Engine engine, String major, int minor) {
  /** Each major version, oldest first, with its default minor version. */
  public static final List<Version> DEFAULTS =
      List.of(
          new Version(Engine.POSTGRES, "13", 22),
          new Version(Engine.POSTGRES, "14", 19),
          new Version(Engine.POSTGRES, "15", 14),
          new Version(Engine.POSTGRES, "16", 10),
          new Version(Engine.POSTGRES, "17", 6),
          new Version(Engine.POSTGRES, "18", 1),
          new Version(Engine.MYSQL, "8.0", 43),
          new Version(Engine.MYSQL, "8.4", 7));

  /** Parses a full version or a major version. Empty text selects the newest version. */
  public static Optional<Version> find(Engine engine, String text) {
    for (var it : DEFAULTS.reversed()) {
      if (it.engine == engine && (text.isEmpty() || text.equals(it.major))) {
        return Optional.of(it);
      }
      if (it.engine == engine && text.matches(Pattern.quote(it.major) + "\\.[1-9]\\d?")) {
        return Optional.of(
            new Version(engine, it.major, Integer.parseInt(text.substring(it.major.length() + 1))));
      }
    }
    return Optional.empty();
  }

  public static Optional<Version> ofFamily(String family) {
    return DEFAULTS.stream().filter(it -> it.family().equals(family)).findFirst();
  }

  /** Returns the parameter group family, such as {@code postgres17}. */
  public String family() {
    return engine.id() + major;
  }

  public boolean isBefore(Version other) {
    return major.equals(other.major) ? minor < other.minor : major.compareTo(other.major) < 0;
  }

  /** RDS's defaults for the parameters that decide whether a client must use TLS. */
  public Map<String, String> defaultParameters() {
    return switch (engine) {
      case POSTGRES -> Map.of(Postgres.FORCE_SSL, Integer.parseInt(major) >= 15 ? "1" : "0");
      case MYSQL -> Map.of("require_secure_transport", "0");
    };
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}
