package dev.chandler.sandbox.rds.engine;

import com.google.common.collect.Maps;
import dev.chandler.sandbox.server.PublicAddress;
import dev.chandler.sandbox.server.Server;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a server is asked to be.
 *
 * @param host its public address
 * @param parameters those in force, by RDS's names
 * @param source what it is a replica of
 */
public record Database(
    String host, int port, Login login, Map<String, String> parameters, @Nullable Source source) {
  static final String LISTENER = "clients";

  /** A replica's source. */
  public record Source(Database database, Server server) {}

  public PublicAddress door() {
    return new PublicAddress(host, port, LISTENER);
  }

  /** Without formulas, such as <code>{DBInstanceClassMemory/4}</code>, which only RDS can read. */
  Map<String, String> plainParameters() {
    return Maps.filterValues(parameters, value -> !value.contains("{"));
  }
}
