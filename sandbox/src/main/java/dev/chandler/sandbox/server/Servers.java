package dev.chandler.sandbox.server;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The servers of one emulated service. Only their files survive a restart: the service must store
 * each resource's hosts in its own records, and serve them again when the gateway starts.
 */
public final class Servers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Servers.class);

  private final Path folder;
  private final CloudAuthority authority;
  private final Map<String, Server> servers = new ConcurrentHashMap<>();

  public Servers(ServiceContext surroundings, String service) throws IOException {
    var sandbox = surroundings.folder().toAbsolutePath();
    folder = sandbox.resolve("servers").resolve(service);
    authority = CloudAuthority.createIfAbsent(sandbox, surroundings.clock());
    // Stop the servers on exit, so that none is still writing when `sandbox down` returns.
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /**
   * Returns a random one of eight million loopback addresses, so that each resource can use its
   * real port. It is never in 127.0/16, which the machine uses, or in 127.96/16, which the
   * cluster's Services use.
   */
  public static String newHost() {
    var random = ThreadLocalRandom.current();
    return "127.%d.%d.%d"
        .formatted(random.nextInt(128, 255), random.nextInt(256), random.nextInt(1, 255));
  }

  /**
   * Listens for a server at exactly these public addresses. A running server is left as it is, and
   * uses the new program from its next start. To apply a change now, follow this call with {@link
   * Server#ifRunning} or {@link Server#stop}.
   *
   * @param id a file name that no other resource of the service has, in any account or region
   */
  public Server serve(String id, Collection<PublicAddress> doors, Program program)
      throws IOException {
    var server =
        servers.computeIfAbsent(
            id, _ -> new Server(new ServerLocation(folder.resolve(id), authority), program));
    server.update(doors, program);
    return server;
  }

  public Optional<Server> find(String id) {
    return Optional.ofNullable(servers.get(id));
  }

  /** Closes a server's public addresses, stops the server, and deletes its data. */
  public void remove(String id) throws IOException {
    var server = servers.remove(id);
    if (server != null) {
      server.close();
    }
    if (Files.exists(folder.resolve(id))) {
      MoreFiles.deleteRecursively(folder.resolve(id), RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** Stops all the servers, and keeps their data. */
  @Override
  public void close() {
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      servers.forEach((id, server) -> threads.execute(() -> close(id, server)));
    }
  }

  private static void close(String id, Server server) {
    try {
      server.close();
    } catch (IOException e) {
      LOG.error("Could not close the server of {}", id, e);
    }
  }
}
