package dev.chandler.tofu.relay;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.core.Json;
import dev.chandler.tofu.Provider;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The running providers: one process for each exact provider block. */
public final class Providers implements AutoCloseable {
  private record RelayKey(Provider provider, Set<String> types) {}

  private final Path mirror;
  private final Map<String, String> environment;
  private final Path sockets;
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, Thread.ofPlatform().name("relay").daemon().factory(), EpollIoHandler.newFactory());
  private final Map<Provider, WarmProvider> warm = new HashMap<>();
  private final Map<RelayKey, Relay> relays = new HashMap<>();

  /**
   * Starts nothing until it is needed.
   *
   * @param mirror an unpacked filesystem mirror of providers, which is only read
   * @param environment where providers find their credentials and proxy
   */
  public Providers(Path mirror, Map<String, String> environment) throws IOException {
    this.mirror = mirror;
    this.environment = environment;
    // Private, as a socket carries the provider's rights; and short, as its path must be.
    this.sockets = Files.createTempDirectory("chandler");
  }

  /** The value of {@code TF_REATTACH_PROVIDERS} for a run that needs these resource types. */
  public synchronized String reattach(Provider provider, Set<String> types) throws IOException {
    var key = new RelayKey(provider, Set.copyOf(types));
    var relay = relays.get(key);
    if (relay == null) {
      var program = program(provider);
      var process =
          warm.computeIfAbsent(
              provider,
              _ ->
                  new WarmProvider(() -> new ProviderProcess(program, environment, sockets, loop)));
      relay = new Relay(sockets.resolve("relay" + relays.size()), process, key.types(), loop);
      relays.put(key, relay);
    }
    var address = Map.of("Network", "unix", "String", relay.socket().toString());
    // Without Test, OpenTofu kills the process with this Pid when the run ends.
    var pid = ProcessHandle.current().pid();
    return Json.write(
        Map.of(
            provider.source(),
            Map.of(
                "Protocol",
                "grpc",
                "ProtocolVersion",
                5,
                "Pid",
                pid,
                "Test",
                true,
                "Addr",
                address)));
  }

  private Path program(Provider provider) throws IOException {
    var platform = System.getProperty("os.arch").equals("aarch64") ? "linux_arm64" : "linux_amd64";
    var folder = mirror.resolve(provider.source()).resolve(provider.version()).resolve(platform);
    if (!Files.isDirectory(folder)) {
      throw new IOException("the provider mirror has no " + folder);
    }
    try (var files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("terraform-provider-"))
          .findFirst()
          .orElseThrow(() -> new IOException("there is no provider in " + folder));
    }
  }

  @Override
  public synchronized void close() throws IOException {
    relays.values().forEach(Relay::close);
    warm.values().forEach(WarmProvider::close);
    var _ = loop.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    MoreFiles.deleteRecursively(sockets, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
