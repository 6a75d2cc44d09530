package dev.chandler.tofu.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import dev.chandler.core.OrphanKiller;
import io.grpc.CallOptions;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A provider's process, and the gRPC connection to it. */
final class ProviderProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ProviderProcess.class);

  /** Not a secret: it tells a plugin that a plugin host started it. */
  private static final String COOKIE =
      "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

  private static final Pattern HANDSHAKE = Pattern.compile("1\\|5\\|unix\\|([^|]+)\\|grpc\\|.*");

  private static final Duration LONGEST_START = Duration.ofMinutes(2);

  private final Process process;
  private final AtomicInteger calls = new AtomicInteger();
  private volatile boolean retired;
  private final ManagedChannel channel;

  ProviderProcess(Path program, Map<String, String> environment, Path sockets, EventLoopGroup loop)
      throws IOException {
    var builder = new ProcessBuilder(program.toString());
    builder.environment().clear();
    builder.environment().putAll(Maps.filterKeys(environment, name -> !name.startsWith("TF_")));
    builder.environment().put("TF_PLUGIN_MAGIC_COOKIE", COOKIE);
    builder.environment().put("PLUGIN_PROTOCOL_VERSIONS", "5");
    builder.environment().put("PLUGIN_UNIX_SOCKET_DIR", sockets.toString());
    // If left on, these logs write every request, secrets included, to stderr. TF_LOG does not
    // turn them off.
    builder.environment().put("TF_LOG_SDK", "off");
    builder.environment().put("TF_LOG_PROVIDER_" + Ascii.toUpperCase(providerName(program)), "off");
    process = builder.start();
    OrphanKiller.tie(process);
    Thread.ofPlatform().daemon().name("provider-log").start(() -> logPanics(process));
    var started =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(false, LONGEST_START.toSeconds(), TimeUnit.SECONDS);
    var _ =
        started.thenAccept(
            inTime -> {
              if (!inTime) {
                process.destroyForcibly();
              }
            });
    var handshake =
        HANDSHAKE.matcher(requireNonNullElse(process.inputReader(UTF_8).readLine(), ""));
    started.complete(true);
    if (!handshake.matches()) {
      process.destroyForcibly();
      throw new IOException(program + " did not start as a provider of protocol 5");
    }
    channel =
        NettyChannelBuilder.forAddress(new DomainSocketAddress(handshake.group(1)))
            .channelType(EpollDomainSocketChannel.class)
            .eventLoopGroup(loop)
            .withOption(ChannelOption.SO_KEEPALIVE, null)
            .overrideAuthority("provider")
            .usePlaintext()
            .maxInboundMessageSize(Rpc.MAX_MESSAGE_BYTES)
            .build();
  }

  /**
   * Logs only crashes. Even with its logs off, a provider prints stray debug lines, which may hold
   * secrets.
   */
  private static void logPanics(Process provider) {
    try (var lines = provider.errorReader(UTF_8).lines()) {
      lines
          .filter(line -> line.startsWith("panic:") || line.startsWith("fatal error:"))
          .forEach(line -> LOG.error("A provider crashed: {}", line));
    } catch (UncheckedIOException closed) {
      // The provider's process has been stopped.
    }
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Counts a call that is about to be made, so that {@link #retire} waits for it. */
  ProviderProcess reserved() {
    calls.incrementAndGet();
    return this;
  }

  /** Stops the process once the calls in flight have finished. */
  void retire() {
    retired = true;
    if (isIdle()) {
      close();
    }
  }

  boolean isIdle() {
    return calls.get() == 0;
  }

  /** Makes a call. The caller must first have {@linkplain #reserved reserved} it. */
  ByteString call(String method, ByteString request, Deadline deadline) {
    // The gRPC context is forked, so that killing a run does not cancel a create half-way.
    var forked = io.grpc.Context.current().fork();
    var previous = forked.attach();
    try {
      return ClientCalls.blockingUnaryCall(
          channel, Rpc.method(method), CallOptions.DEFAULT.withDeadline(deadline), request);
    } finally {
      forked.detach(previous);
      if (calls.decrementAndGet() == 0 && retired) {
        close();
      }
    }
  }

  @Override
  public void close() {
    channel.shutdownNow();
    process.destroyForcibly();
  }

  /**
   * A provider's program is always named terraform-provider-NAME, perhaps with _vVERSION after it.
   */
  private static String providerName(Path program) {
    return program.getFileName().toString().replaceFirst("^terraform-provider-([^_]*).*", "$1");
  }
}
