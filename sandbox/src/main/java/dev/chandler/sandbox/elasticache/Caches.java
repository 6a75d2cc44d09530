package dev.chandler.sandbox.elasticache;

import dev.chandler.sandbox.server.PublicAddress;
import dev.chandler.sandbox.server.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;

/** Runs a Valkey server for each replication group. */
record Caches(Servers servers, Path tools, ParameterCatalog parameters) {
  /**
   * The password of the gateway's own Valkey user. It need not be stored, because no server
   * outlives the gateway.
   */
  private static final String ADMIN_PASSWORD = UUID.randomUUID().toString();

  void serve(Group group) throws IOException {
    var fixed = group.fixed();
    var valkey =
        new Valkey(
            tools.resolve("bin/valkey-server"),
            fixed,
            group.tokens(),
            parameters.get(group.scope(), group.running().parameterGroup()).values(),
            ADMIN_PASSWORD);
    var doors =
        valkey.hosts().stream()
            .map(host -> new PublicAddress(host, fixed.port(), Valkey.CLIENTS))
            .toList();
    servers.serve(id(group), doors, valkey).ifRunning(valkey::configure);
  }

  void remove(Group group) throws IOException {
    servers.remove(id(group));
  }

  private static String id(Group group) {
    return group.name() + "-" + group.fixed().host();
  }
}
