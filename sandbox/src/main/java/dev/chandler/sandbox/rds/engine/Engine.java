package dev.chandler.sandbox.rds.engine;

import com.google.common.collect.ImmutableSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The engines that the sandbox supports, with RDS's defaults and limits for each. */
public enum Engine {
  POSTGRES(
      5432, 128, 63, "postgresql-license", Set.of("postgresql", "upgrade", "iam-db-auth-error")),
  MYSQL(
      3306,
      41,
      64,
      "general-public-license",
      Set.of("audit", "error", "general", "slowquery", "iam-db-auth-error"));

  public final int port;
  public final int longestPassword;
  public final int longestDatabaseName;
  public final String license;
  private final ImmutableSet<String> logs;

  Engine(int port, int longestPassword, int longestDatabaseName, String license, Set<String> logs) {
    this.port = port;
    this.longestPassword = longestPassword;
    this.longestDatabaseName = longestDatabaseName;
    this.license = license;
    this.logs = ImmutableSet.copyOf(logs);
  }

  public static Optional<Engine> named(String name) {
    return Stream.of(values()).filter(it -> it.id().equalsIgnoreCase(name)).findFirst();
  }

  /** Returns the engine's name as the API spells it. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean exports(String log) {
    return logs.contains(log);
  }
}
